//! Writes a world as the fragment of a link.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::app::files::soup_recipe::SoupRecipe;
use crate::cells::Symmetry;
use crate::document::PendingSnapshot;
use crate::error::{Error, Result};
use crate::format::{self, Format, Place};
use crate::limits::LINK_CHARACTERS;
use crate::memory::Budget;
use crate::numbers::scale_text;
use crate::world::{Metadata, World};

/// The length, in characters, of a link that chat programs and forums still accept.
pub(super) const SHORT_LINK_CHARACTERS: usize = 2000;
/// The characters to percent-encode. They include those that a chat program would take for markup or for the end of the
/// link.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/').remove(b':').remove(b',');

/// Everything that is needed to write a link on another thread.
pub(crate) struct LinkMaker {
    pub(crate) present: PendingSnapshot,
    /// The world at the earliest generation from which stepping, with no edits on the way, leads to the present.
    pub(crate) start: PendingSnapshot,
    /// The soup's recipe, if the world is a soup with no edits.
    pub(crate) recipe: Option<SoupRecipe>,
    pub(crate) metadata: Metadata,
    pub(crate) name: String,
    pub(crate) view: Place,
}

impl LinkMaker {
    /// Writes the fragment.
    ///
    /// The present generation's cells are preferred, because they open at once. If they are too long, the link gives
    /// the soup's recipe or the start of the run, and whoever follows it has to run to the generation.
    pub(crate) fn fragment(self, budget: Budget) -> Result<String> {
        let present = self.present.wait()?.world.with_metadata(self.metadata.clone());
        let mut rest = vec![("rule", present.spec().to_string()), ("generation", present.generation().to_string())];
        rest.extend(view_fields(&self.view));
        if self.metadata.name.is_none() {
            rest.insert(0, ("name", self.name));
        }
        let rest = joined(rest);
        // A recipe cannot stand for a world that has comments or a rule file.
        let recipe = self.recipe.filter(|_| self.metadata == Metadata::default() && !present.rule().has_file());
        let mut cells = data_field(&present, SHORT_LINK_CHARACTERS, budget).or_else(|| recipe.map(soup_fields));
        if cells.is_none() {
            let (start, room) =
                (self.start.wait()?.world.with_metadata(self.metadata), LINK_CHARACTERS - rest.len() - 1);
            let of_start =
                (start.generation() != present.generation()).then(|| data_field(&start, room, budget)).flatten();
            // A link to the start of the run makes its reader wait while the world is stepped. So it is used only if
            // the present generation's cells do not fit, or take over twice as many characters.
            cells = data_field(&present, of_start.as_ref().map_or(room, |field| room.min(2 * field.len())), budget)
                .or(of_start);
        }
        let cells =
            cells.ok_or_else(|| Error::too_large("there are too many cells for a link; save them to a file"))?;
        Ok(format!("{cells}&{rest}"))
    }
}

/// Encodes fields as `name=value&name=value`.
pub(super) fn joined(fields: Vec<(&str, String)>) -> String {
    let field = |(name, value): &(&str, String)| format!("{name}={}", utf8_percent_encode(value, ESCAPED));
    fields.iter().map(field).collect::<Vec<_>>().join("&")
}

pub(super) fn view_fields(view: &Place) -> [(&'static str, String); 3] {
    [("x", view.cell.x.to_string()), ("y", view.cell.y.to_string()), ("scale", scale_text(view.scale))]
}

pub(crate) fn named_fields(name: &str) -> String {
    joined(vec![("pattern", name.into())])
}

#[cfg(browser)]
pub(crate) fn recipe_fields(recipe: SoupRecipe) -> String {
    let rest = vec![("rule", recipe.config.spec.to_string()), ("name", recipe.name())];
    format!("{}&{}", soup_fields(recipe), joined(rest))
}

/// The `data` field, in compressed RLE or macrocell, whichever is shorter. Returns `None` if both exceed
/// `most_characters`.
pub(super) fn data_field(world: &World, most_characters: usize, budget: Budget) -> Option<String> {
    const NAME: &str = "data=";
    let most_bytes = (most_characters - NAME.len()) / 4 * 3;
    let packed = |format, most_bytes| Some(format::write_bounded(world, format, true, most_bytes, budget)?.0);
    let tree = packed(Format::Macrocell, most_bytes);
    let runs = packed(Format::Rle, tree.as_ref().map_or(most_bytes, Vec::len));
    Some(format!("{NAME}{}", URL_SAFE_NO_PAD.encode(runs.or(tree)?)))
}

fn soup_fields(SoupRecipe { area, density, obstacle_density, symmetry, seed, .. }: SoupRecipe) -> String {
    let mut fields = vec![
        ("soup", density.unwrap_or(0.0).to_string()),
        ("grid", format!("{}x{}", area.width, area.height)),
        ("seed", seed.to_string()),
    ];
    fields.extend((obstacle_density > 0.0).then(|| ("obstacles", obstacle_density.to_string())));
    fields.extend((symmetry != Symmetry::NONE).then(|| ("symmetry", symmetry.to_string())));
    joined(fields)
}
