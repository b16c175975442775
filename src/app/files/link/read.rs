//! Reads a world from the fields of a link, or from the attributes of a `<lifescope-viewer>`.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use num_bigint::BigUint;
use percent_encoding::percent_decode_str;

use crate::app::files::soup_recipe::SoupRecipe;
use crate::cells::geometry::Point;
use crate::cells::{Grid, Symmetry};
use crate::document::WorldConfig;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result, quoted};
use crate::format::{self, Cancellable, Loaded, Place, ReadOptions};
use crate::gallery::{FetchControl, Fetcher, RemotePattern};
use crate::limits::LINK_CHARACTERS;
use crate::memory::Budget;
use crate::numbers::{grouped, parse_count, parse_integer, parse_scale};
use crate::world::Spec;

/// The ways in which a link can give its cells.
enum LinkedCells {
    /// The name of a built-in pattern, an apgcode, or the text of a pattern file.
    Text(String),
    /// The bytes of a pattern file, which may be compressed.
    File(Vec<u8>),
    /// A pattern of the gallery, or the address of a file.
    Remote(RemotePattern),
    Soup(LinkedSoup),
}

struct LinkedSoup {
    /// The soup's width and height. They may be left out if the rule names a grid.
    area: Option<Grid>,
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
    pub(crate) view: Option<Place>,
    /// Whether the user has allowed the link's pattern to be downloaded.
    pub(crate) may_download: bool,
    /// The part of the fragment that gives the cells, the rule and the name, as it was written. It is `None` for a
    /// viewer's attributes.
    #[cfg(browser)]
    pub(crate) world_fields: Option<String>,
}

/// The names and values of a link's fields. Unknown names are ignored, so that a later release can add fields.
struct LinkFields<'a>(&'a [(String, String)]);

impl LinkFields<'_> {
    fn get<T>(&self, name: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        let mut values = self.0.iter().filter(|(known, _)| known == name).map(|(_, value)| value);
        let parsed = match (values.next(), values.next()) {
            (_, Some(_)) => Err(Error::invalid("it is given twice")),
            (value, None) => value.map(|value| parse(value)).transpose(),
        };
        parsed.map_err(|error| error.at(name))
    }

    fn text(&self, name: &str) -> Result<Option<String>> {
        self.get(name, |text| Ok(text.to_owned()))
    }

    fn soup(&self) -> Result<Option<LinkedSoup>> {
        let Some(density) = self.get("soup", parse_density)? else { return Ok(None) };
        let seed = |text: &str| u64::try_from(parse_count(text)?).map_err(|_| Error::invalid("it is at most 2^64 - 1"));
        Ok(Some(LinkedSoup {
            area: self.get("grid", parse_grid)?,
            density,
            obstacle_density: self.get("obstacles", parse_density)?.unwrap_or(0.0),
            symmetry: self.get("symmetry", str::parse)?.unwrap_or_default(),
            seed: self.get("seed", seed)?.unwrap_or(0),
        }))
    }

    fn view(&self) -> Result<Option<Place>> {
        let scale = |text: &str| parse_scale(text).ok_or_else(|| Error::invalid("expected 8, 0.5, 1/2^20 or the like"));
        match (self.get("x", parse_integer)?, self.get("y", parse_integer)?, self.get("scale", scale)?) {
            (None, None, None) => Ok(None),
            (x, y, Some(scale)) => Ok(Some(Place {
                cell: Point::new(x.unwrap_or_default(), y.unwrap_or_default()),
                scale,
                name: String::new(),
            })),
            _ => Err(Error::invalid("x and y need a scale too")),
        }
    }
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
    URL_SAFE_NO_PAD.decode(text.trim_end_matches('=')).map_err(|_| Error::invalid("it is damaged, or was cut off"))
}

/// The fragment without the fields that give the view, the generation and the engine.
#[cfg(browser)]
fn world_fields(fragment: &str) -> String {
    const NAMES: [&str; 9] = ["pattern", "data", "soup", "grid", "seed", "obstacles", "symmetry", "rule", "name"];
    let is_of_world = |field: &&str| {
        field.split_once('=').is_some_and(|(name, _)| NAMES.contains(&&*percent_decode_str(name).decode_utf8_lossy()))
    };
    fragment.split('&').filter(is_of_world).collect::<Vec<_>>().join("&")
}

impl Link {
    /// Returns the fragment if the whole of `text` is a web address whose fragment gives a world.
    pub(crate) fn fragment_of(text: &str) -> Option<&str> {
        let (address, fragment) = text.trim().split_once('#')?;
        let is_address = ["http://", "https://"].iter().any(|scheme| address.starts_with(scheme));
        let has_cells = |field: &str| ["pattern=", "data=", "soup="].iter().any(|name| field.starts_with(name));
        (is_address && !text.trim().contains('\n') && fragment.split('&').any(has_cells)).then_some(fragment)
    }

    /// Parses the fragment of a link. A plus sign is not decoded as a space, because rules contain plus signs.
    pub(crate) fn parse(fragment: &str) -> Result<Self> {
        if fragment.len() > LINK_CHARACTERS {
            return Err(Error::too_large(format!(
                "the link is too long: the limit is {} characters",
                grouped(LINK_CHARACTERS)
            )));
        }
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let fields = fragment.split('&').filter_map(|field| field.split_once('='));
        let fields: Vec<_> = fields.map(|(name, value)| (decoded(name), decoded(value))).collect();
        let link = Self::of_fields(&fields, None).map_err(|error| error.at("the link"))?;
        #[cfg(browser)]
        let link = Self { world_fields: Some(world_fields(fragment)), ..link };
        Ok(link)
    }

    /// Makes a link from decoded fields. If `file` is given, its bytes take the place of the `data` field.
    pub(crate) fn of_fields(fields: &[(String, String)], file: Option<Vec<u8>>) -> Result<Self> {
        let fields = LinkFields(fields);
        let cells = match (fields.text("pattern")?, file.or(fields.get("data", parse_data)?), fields.soup()?) {
            (Some(text), None, None) => remote_in(&text)?.map_or(LinkedCells::Text(text), LinkedCells::Remote),
            (None, Some(bytes), None) => LinkedCells::File(bytes),
            (None, None, Some(soup)) => LinkedCells::Soup(soup),
            (None, None, None) => return Err(Error::invalid("it has no pattern")),
            _ => return Err(Error::invalid("it has more than one of a pattern, a file and a soup")),
        };
        Ok(Self {
            cells,
            rule: fields.text("rule")?,
            name: fields.text("name")?,
            engine: fields.get("engine", str::parse)?,
            generation: fields.get("generation", parse_count)?,
            view: fields.view()?,
            may_download: false,
            #[cfg(browser)]
            world_fields: None,
        })
    }

    /// The name to use if the pattern has no name of its own.
    pub(crate) fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| match &self.cells {
            LinkedCells::Soup(soup) => format!("Soup {}", soup.seed),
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

    /// The recipe of the link's soup. Returns `None` if the link is not a soup, or gives it no size.
    pub(crate) fn recipe(&self, config: WorldConfig) -> Option<SoupRecipe> {
        let LinkedCells::Soup(LinkedSoup { area, density, obstacle_density, symmetry, seed }) = self.cells else {
            return None;
        };
        let area = config.spec.topology.grid().or(area)?;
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
        let read_cells = |options: &ReadOptions| self.read_cells(&fetcher, options, budget, control);
        let Some(rule) = &self.rule else { return read_cells(options) };
        // If the link names the rule that its pattern file already has, the file is used as it is. Looking that rule up
        // by name could fail, because its table may exist only inside the file.
        if let LinkedCells::File(_) = self.cells
            && let Ok(loaded) = read_cells(options)
            && *rule == loaded.world.spec().to_string()
        {
            return Ok(loaded);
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
