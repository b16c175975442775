//! Reads a world from the fields of a link, or from the attributes of a `<lifescope-viewer>`.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use num_bigint::BigUint;

use super::check;
use super::fields::{CELL_FIELDS, LinkFields, WORLD_FIELDS};
use super::presentation::Presentation;
use super::recipe::{LinkRecipe, MOST_CHANGES, changed_to, is_known_everywhere};
use super::repair::{self, RepairedLink};
use crate::app::files::soup_recipe::SoupRecipe;
use crate::app::session::startup::Demonstration;
use crate::cells::{Grid, Symmetry};
use crate::document::WorldConfig;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result, quoted};
use crate::format::{self, Cancellable, Loaded, ReadOptions};
use crate::gallery::{FetchControl, Fetcher, RemotePattern};
use crate::limits::LINK_CHARACTERS;
use crate::memory::Budget;
use crate::numbers::{grouped, parse_count};
use crate::world::{Spec, World};

const SEEMS_CUT: &str = "The link seems to be cut off, so this may not be the generation or the view that was sent";

/// The ways in which a link can give its cells.
enum LinkedCells {
    /// The name of a built-in pattern, an apgcode, or the text of a pattern file.
    Text(String),
    /// The bytes of a pattern file, which may be compressed.
    File(Vec<u8>),
    /// A pattern of the gallery, or the address of a file.
    Remote(RemotePattern),
    Soup(LinkedSoup),
    /// The world that the explorer opens on.
    Demonstration {
        width: u32,
        seed: u64,
    },
}

struct LinkedSoup {
    /// The soup's width and height. They may be left out if the rule names a grid.
    area: Option<Grid>,
    /// The width and height of a soup that fills only part of its grid.
    patch: Option<Grid>,
    density: f64,
    obstacle_density: f64,
    symmetry: Symmetry,
    seed: u64,
}

/// A link that has been parsed, but whose cells have not been read yet.
pub(crate) struct Link {
    cells: LinkedCells,
    /// The rule as it was written, with any grid after a colon, as in `B3/S23:T40,30`.
    rule: Option<String>,
    name: Option<String>,
    pub(crate) engine: Option<EngineKind>,
    pub(crate) generation: Option<BigUint>,
    pub(crate) presentation: Presentation,
    /// Whether the user has allowed the link's pattern to be downloaded.
    pub(crate) may_download: bool,
    /// The fields that decide which world the link opens.
    world_fields: LinkFields,
    seems_cut: bool,
    /// Whether the rule is the link's last field, so that it may have lost its end.
    ends_with_rule: bool,
}

fn soup_in(fields: &LinkFields) -> Result<Option<LinkedSoup>> {
    let Some(density) = fields.get("soup", parse_density)? else { return Ok(None) };
    Ok(Some(LinkedSoup {
        area: fields.get("grid", parse_grid)?,
        patch: fields.get("patch", parse_grid)?,
        density,
        obstacle_density: fields.get("obstacles", parse_density)?.unwrap_or(0.0),
        symmetry: fields.get("symmetry", str::parse)?.unwrap_or_default(),
        seed: seed_in(fields)?,
    }))
}

fn seed_in(fields: &LinkFields) -> Result<u64> {
    let seed = |text: &str| u64::try_from(parse_count(text)?).map_err(|_| Error::invalid("it is at most 2^64 - 1"));
    Ok(fields.get("seed", seed)?.unwrap_or(0))
}

fn demonstration_in(fields: &LinkFields) -> Result<Option<LinkedCells>> {
    let width = |text: &str| {
        let width = text.parse().ok().filter(|width| Demonstration::WIDTHS.contains(width));
        let [least, most] = [Demonstration::WIDTHS.start(), Demonstration::WIDTHS.end()];
        width.ok_or_else(|| Error::invalid(format!("expected a width from {least} to {most}")))
    };
    fields.get("demo", width)?.map(|width| Ok(LinkedCells::Demonstration { width, seed: seed_in(fields)? })).transpose()
}

/// Finds the gallery's name or the address that is the whole of a text. A text with a space in it is left to be read as
/// a pattern file, whose title may well be an address.
fn remote_in(text: &str) -> Result<Option<RemotePattern>> {
    if text.trim().contains(char::is_whitespace) { Ok(None) } else { RemotePattern::named(text) }
}

fn parse_density(text: &str) -> Result<f64> {
    let density = text.trim().parse().ok().filter(|density| (0.0..=1.0).contains(density));
    density.ok_or_else(|| Error::invalid(format!("{} is not a density from 0 to 1", quoted(text))))
}

fn parse_grid(text: &str) -> Result<Grid> {
    let side = |text: &str| parse_count(text).map(|side| u64::try_from(side).unwrap_or(u64::MAX));
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    Grid::new(side(width)?, side(height)?)
}

fn parse_data(text: &str) -> Result<Vec<u8>> {
    // A line that mail has broken leaves a space when it is pasted into an address bar.
    let digits = text.replace(char::is_whitespace, "");
    URL_SAFE_NO_PAD.decode(digits.trim_end_matches('=')).map_err(|_| Error::invalid("it is damaged, or was cut off"))
}

impl Link {
    /// Returns the fragment if `text` is a web address whose fragment gives a world. The address may be wrapped as
    /// chats, forums and mail wrap it.
    pub(crate) fn fragment_of(text: &str) -> Option<String> {
        repair::fragment_in(text)
    }

    /// Parses the fragment of a link.
    pub(crate) fn parse(fragment: &str) -> Result<Self> {
        if fragment.len() > LINK_CHARACTERS {
            return Err(Error::too_large(format!(
                "the link is too long: the limit is {} characters",
                grouped(LINK_CHARACTERS)
            )));
        }
        let RepairedLink { fields, seems_cut } = repair::repaired(fragment)?;
        let ends_with_rule = fields.0.last().is_some_and(|(name, _)| name == "rule");
        let link = Self::of_fields(&fields.0, None).and_then(|link| {
            Ok(Self { presentation: Presentation::read(&fields)?, seems_cut, ends_with_rule, ..link })
        });
        link.map_err(|error| if seems_cut { check::cut_off() } else { error.at("the link") })
    }

    /// Parses a fragment that the page stored itself, and that therefore needs no repair.
    #[cfg(browser)]
    pub(crate) fn of_stored(fragment: &str) -> Result<Self> {
        Self::of_fields(&LinkFields::decode(fragment).0, None)
    }

    /// Makes a link to a built-in name, an apgcode, a name from the gallery or an address.
    pub(crate) fn named(name: &str) -> Result<Self> {
        Self::of_fields(&[("pattern".into(), name.into())], None)
    }

    /// Makes a link from decoded fields. If `file` is given, its bytes take the place of the `data` field.
    pub(crate) fn of_fields(fields: &[(String, String)], file: Option<Vec<u8>>) -> Result<Self> {
        let fields = LinkFields(fields.to_vec());
        let text =
            |text: String| Ok::<_, Error>(remote_in(&text)?.map_or(LinkedCells::Text(text), LinkedCells::Remote));
        let ways = [
            fields.text("pattern")?.map(text).transpose()?,
            file.or(fields.get("data", parse_data)?).map(LinkedCells::File),
            soup_in(&fields)?.map(LinkedCells::Soup),
            demonstration_in(&fields)?,
        ];
        let mut ways = ways.into_iter().flatten();
        let cells = ways.next().ok_or_else(|| Error::invalid("it has no pattern"))?;
        if ways.next().is_some() {
            return Err(Error::invalid("it has more than one of a pattern, a file and a soup"));
        } else if fields.all("then").count() > MOST_CHANGES {
            return Err(Error::too_large(format!("then: it may be given at most {MOST_CHANGES} times")));
        } else if !fields.all("place").all(|text| format::is_place_comment(text) && !text.contains(char::is_control)) {
            return Err(Error::invalid("place: expected a bookmark or a label"));
        }
        Ok(Self {
            cells,
            rule: fields.text("rule")?,
            name: fields.text("name")?,
            engine: fields.get("engine", str::parse)?,
            generation: fields.get("generation", parse_count)?,
            presentation: Presentation::of_view(&fields)?,
            may_download: false,
            world_fields: fields.only(|name| CELL_FIELDS.contains(&name) || WORLD_FIELDS.contains(&name)),
            seems_cut: false,
            ends_with_rule: false,
        })
    }

    /// The name to use if the pattern has no name of its own.
    pub(crate) fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| match &self.cells {
            LinkedCells::Soup(LinkedSoup { seed, .. }) | LinkedCells::Demonstration { seed, .. } => {
                format!("Soup {seed}")
            }
            LinkedCells::Remote(pattern) => pattern.title(),
            _ => "Pattern".into(),
        })
    }

    /// The pattern that the link names, if it is one that may have to be downloaded.
    pub(crate) fn remote(&self) -> Option<&RemotePattern> {
        if let LinkedCells::Remote(pattern) = &self.cells { Some(pattern) } else { None }
    }

    /// The question to put to the user before [`Self::read`]. Returns `None` if no download has to be allowed.
    pub(crate) fn question(&self, fetcher: &Fetcher) -> Option<String> {
        self.remote().filter(|_| !self.may_download)?.question(fetcher)
    }

    /// The recipe that gives `world`, which was read from this link, to somebody else. Returns `None` if that needs a
    /// file that the link does not hold, or an address that may be secret.
    pub(crate) fn link_recipe(&self, world: &World, fetcher: &Fetcher) -> Option<LinkRecipe> {
        let has_rule = match &self.cells {
            LinkedCells::Remote(pattern) => pattern.argument().map(|_| self.rule.is_none())?,
            _ => false,
        };
        (self.world_fields.has_cells() && (has_rule || is_known_everywhere(world.rule(), fetcher)))
            .then(|| LinkRecipe { fields: self.world_fields.clone(), world: world.clone() })
    }

    /// The recipe of the link's soup. Returns `None` if the link is not a soup, or gives it no size.
    pub(crate) fn recipe(&self, config: WorldConfig) -> Option<SoupRecipe> {
        let LinkedCells::Soup(LinkedSoup { area, patch, density, obstacle_density, symmetry, seed }) = self.cells
        else {
            return None;
        };
        let area = patch.or(config.spec.topology.grid()).or(area)?;
        Some(SoupRecipe { config, area, density: Some(density), obstacle_density, symmetry, seed })
    }

    /// Reads the link's world. Anyone can write a link, so it downloads only if the user has allowed that, which sets
    /// [`Self::may_download`].
    pub(crate) fn read(
        &self,
        fetcher: &Fetcher,
        options: &ReadOptions,
        budget: Budget,
        control: FetchControl,
    ) -> Result<Loaded> {
        let fetcher = if self.may_download { fetcher.clone() } else { fetcher.offline() };
        let mut loaded =
            self.read_under_rule(options, budget, |options| self.read_cells(&fetcher, options, budget, control))?;
        for spec in self.world_fields.all("then") {
            loaded.world = changed_to(&loaded.world, spec, budget)?;
        }
        let mut metadata = loaded.world.metadata().clone();
        metadata.comments.extend(self.world_fields.all("place").map(String::from));
        loaded.warnings.extend(self.seems_cut.then(|| SEEMS_CUT.into()));
        Ok(Loaded { world: loaded.world.with_metadata(metadata), ..loaded })
    }

    fn read_under_rule(
        &self,
        options: &ReadOptions,
        budget: Budget,
        read_cells: impl Fn(&ReadOptions) -> Result<Loaded>,
    ) -> Result<Loaded> {
        let Some(rule) = &self.rule else { return read_cells(options) };
        // If the link names the rule that its pattern file already has, the file is used as it is. Looking that rule up
        // by name could fail, because its table may exist only inside the file.
        if let LinkedCells::File(bytes) = &self.cells
            && let Ok(mut loaded) = read_cells(options)
        {
            let own = loaded.world.spec().to_string();
            // Copy link writes a gzipped file and then the same rule again, so a link that ends part of the way
            // through that rule has been cut there.
            let is_cut =
                self.ends_with_rule && bytes.starts_with(&[0x1f, 0x8b]) && own.starts_with(rule) && own != *rule;
            if is_cut || own == *rule {
                loaded.warnings.extend(is_cut.then(|| SEEMS_CUT.into()));
                return Ok(loaded);
            }
        }
        let chosen = format::choose_rule(rule, options, budget)?;
        let options = ReadOptions { rule: Some(chosen.rule), topology: chosen.topology, ..options.clone() };
        let mut loaded = read_cells(&options)?;
        loaded.warnings.extend(chosen.warning);
        Ok(loaded)
    }

    fn read_cells(
        &self,
        fetcher: &Fetcher,
        options: &ReadOptions,
        budget: Budget,
        control: FetchControl,
    ) -> Result<Loaded> {
        let cancel = control.cancel;
        let read = |bytes| format::read_within(Cancellable { bytes, cancel }, "the pattern", options, budget);
        match &self.cells {
            LinkedCells::Text(text) => {
                let name = Some(text.trim()).filter(|name| !name.contains('\n'));
                let named = name.map(|name| format::read_named(name, options, budget)).transpose()?.flatten();
                named.map_or_else(|| read(text.as_bytes()), Ok)
            }
            LinkedCells::File(bytes) => read(bytes),
            LinkedCells::Remote(pattern) => pattern.read(fetcher, options, budget, control),
            LinkedCells::Demonstration { width, seed } => {
                let world = Demonstration::of_width(*width, budget).world(*seed)?;
                let spec = Spec {
                    rule: options.rule.unwrap_or(world.rule()),
                    topology: options.topology.unwrap_or(world.topology()),
                };
                Ok(Loaded { world: world.with_spec(spec, budget)?.0, warnings: Vec::new() })
            }
            LinkedCells::Soup(_) => {
                let spec =
                    Spec { rule: options.rule.unwrap_or_default(), topology: options.topology.unwrap_or_default() };
                let recipe = self.recipe(WorldConfig { spec, engine: EngineKind::Auto });
                let recipe = recipe.ok_or_else(|| Error::invalid("a soup needs a grid, or a rule that names one"))?;
                Ok(Loaded { world: recipe.world(budget)?, warnings: Vec::new() })
            }
        }
    }
}
