//! Writes a world as the fragment of a link.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use num_traits::CheckedSub;

use super::check::checked_fragment;
use super::fields::LinkFields;
use super::presentation::Presentation;
use super::recipe::LinkRecipe;
use crate::document::PendingSnapshot;
use crate::error::{Error, Result};
use crate::format::{self, Format, ViewerScript};
use crate::limits::LINK_CHARACTERS;
use crate::memory::Budget;
use crate::numbers::grouped;
use crate::world::{Metadata, World};

/// The length of the longest link that chats and forums are sure to keep whole. `web/src/share.ts` has the same figure.
pub(super) const SHORT_LINK_CHARACTERS: usize = 2000;
/// The room in a short link for its cells. The rest is for the page's address and the other fields.
const SHORT_CELLS_CHARACTERS: usize = SHORT_LINK_CHARACTERS - 250;
/// A recipe makes its reader wait while the world is stepped. After this many generations, the present cells are
/// preferred if they fit in a short link.
const LONG_RUN: u32 = 100_000;

/// Everything that is needed to write a link on another thread.
pub(crate) struct LinkMaker {
    pub(crate) present: PendingSnapshot,
    /// The world at the earliest generation from which stepping, with no edits on the way, leads to the present.
    pub(crate) start: PendingSnapshot,
    /// The recipe that the world was opened from, although it may have been edited since.
    pub(crate) recipe: Option<LinkRecipe>,
    pub(crate) metadata: Metadata,
    pub(crate) name: String,
    pub(crate) presentation: Presentation,
}

impl LinkMaker {
    /// Writes the fragment. It gives a recipe, the present cells, or the cells at the start of the run.
    pub(crate) fn fragment(self, budget: Budget) -> Result<String> {
        let (present, start) = (self.present.wait()?, self.start.wait());
        let is_unedited = present.edition == 0;
        let present = present.world.with_metadata(self.metadata.clone());
        // The start is only a way to a shorter link, so a lack of memory for it is no error.
        let start = start.ok().map(|start| start.world.with_metadata(self.metadata.clone()));
        let recipe =
            self.recipe.and_then(|own| if is_unedited { Some(own) } else { own.leading_to(start.as_ref()?, budget) });

        let name = self.metadata.name.is_none().then_some(self.name);
        let of_cells = |world: &World, most_characters| {
            let data = data_field(world, most_characters, budget)?;
            Some(data.with_each("name", name.as_ref()).with("rule", world.spec()))
        };
        let keeps_time = ViewerScript::of(&self.metadata, present.rule()).keeps_time();
        let short = recipe.and_then(|recipe| {
            let run = present.generation().checked_sub(recipe.world.generation())?;
            let fields = recipe.fields_with(&self.metadata)?;
            let length = Some(fields.to_string().len()).filter(|&length| length <= SHORT_CELLS_CHARACTERS)?;
            let most = if run > LONG_RUN.into() { SHORT_CELLS_CHARACTERS } else { length };
            Some((!keeps_time).then(|| of_cells(&present, most)).flatten().unwrap_or(fields))
        });
        // A script's loop and waypoints need the whole run, so its start is preferred to the present.
        let short = short.or_else(|| of_cells(start.as_ref().filter(|_| keeps_time)?, SHORT_CELLS_CHARACTERS));
        let cells = short.or_else(|| of_cells(&present, SHORT_CELLS_CHARACTERS)).or_else(|| {
            let start = start.filter(|start| start.generation() != present.generation());
            let of_start = start.and_then(|start| of_cells(&start, LINK_CHARACTERS));
            // The start is worth its reader's wait if it alone makes a short link, or halves a long one.
            match of_start.as_ref().map(|fields| fields.to_string().len()) {
                Some(..=SHORT_CELLS_CHARACTERS) => of_start,
                length => {
                    of_cells(&present, length.map_or(LINK_CHARACTERS, |own| LINK_CHARACTERS.min(2 * own))).or(of_start)
                }
            }
        });
        let rest =
            LinkFields::default().with("generation", present.generation()).followed_by(self.presentation.fields());
        let fragment = cells.map(|cells| checked_fragment(&cells.followed_by(rest)));
        let fragment = fragment.filter(|fragment| fragment.len() <= LINK_CHARACTERS);
        fragment.ok_or_else(|| Error::too_large("there are too many cells for a link; save them to a file"))
    }
}

/// The warning to give with a link, if it is too long for a chat.
pub(crate) fn length_warning(link: &str) -> Option<String> {
    (link.len() > SHORT_LINK_CHARACTERS).then(|| {
        let (length, most) = (grouped(link.len()), grouped(SHORT_LINK_CHARACTERS));
        format!(
            "The link has {length} characters, and many chats cut one at about {most}. To be safe, choose File > Save \
             and send the file"
        )
    })
}

/// The `data` field, in compressed RLE or macrocell, whichever is shorter. Returns `None` if both exceed
/// `most_characters`.
pub(super) fn data_field(world: &World, most_characters: usize, budget: Budget) -> Option<LinkFields> {
    let packed = |format, most_bytes| Some(format::write_bounded(world, format, true, most_bytes, budget)?.0);
    let most_bytes = most_characters / 4 * 3;
    let tree = packed(Format::Macrocell, most_bytes);
    let runs = packed(Format::Rle, tree.as_ref().map_or(most_bytes, Vec::len));
    let field = LinkFields::default().with("data", URL_SAFE_NO_PAD.encode(runs.or(tree)?));
    Some(field).filter(|field| field.to_string().len() <= most_characters)
}
