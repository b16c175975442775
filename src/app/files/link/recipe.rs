//! Gives a world in a link by how it was made, such as by a name or a seed, instead of by its cells.

use super::fields::LinkFields;
use crate::app::files::soup_recipe::SoupRecipe;
use crate::cells::{Grid, Symmetry};
use crate::error::Result;
use crate::format::{self, ReadOptions};
use crate::gallery::Fetcher;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::{Metadata, Spec, World};

/// The most changes of rule or grid in one link. Each may take as long as reading the world.
pub(super) const MOST_CHANGES: usize = 4;

/// The fields that make a world, with the world that they made. Keeping that world costs nothing, because the timeline
/// starts from the same cells.
#[derive(Clone)]
pub(crate) struct LinkRecipe {
    pub(super) fields: LinkFields,
    pub(super) world: World,
}

/// Whether a rule's name means the same to whoever follows a link, who may have no rule files.
pub(super) fn is_known_everywhere(rule: Rule, fetcher: &Fetcher) -> bool {
    fetcher.has_supplied(rule) || is_built_in(rule)
}

fn is_built_in(rule: Rule) -> bool {
    !rule.has_file() || Rule::built_in(&rule.to_string()) == Some(rule)
}

/// Carries out a `then` field, which changes the rule and the grid and leaves every cell where it is.
pub(super) fn changed_to(world: &World, spec: &str, budget: Budget) -> Result<World> {
    let chosen = format::choose_rule(spec, &ReadOptions::default(), budget)?;
    Ok(world.with_spec(Spec { rule: chosen.rule, topology: chosen.topology.unwrap_or_default() }, budget)?.0)
}

impl LinkRecipe {
    /// The recipe for a built-in pattern, an entry of the gallery, an apgcode or the address of a file.
    pub(crate) fn named(name: &str, world: World) -> Self {
        Self { fields: LinkFields::default().with("pattern", name), world }
    }

    #[cfg(browser)]
    pub(crate) fn of_demonstration(width: u32, seed: u64, world: World) -> Self {
        Self { fields: LinkFields::default().with("demo", width).with("seed", seed), world }
    }

    /// Returns `None` for an empty world, and for a rule whose file would have to go with the link.
    pub(crate) fn of_soup(recipe: SoupRecipe, world: World, fetcher: &Fetcher) -> Option<Self> {
        let SoupRecipe { config, area, density, obstacle_density, symmetry, seed } = recipe;
        let (Grid { width, height }, grid) = (area, config.spec.topology.grid());
        let size = (grid != Some(area)).then(|| format!("{width}x{height}"));
        let fields = LinkFields::default()
            .with("soup", density.unwrap_or(0.0))
            .with_each(if grid.is_some() { "patch" } else { "grid" }, size)
            .with("seed", seed)
            .with_each("obstacles", (obstacle_density > 0.0).then_some(obstacle_density))
            .with_each("symmetry", (symmetry != Symmetry::NONE).then_some(symmetry))
            .with("rule", config.spec)
            .with_each("name", Some(recipe.name()).filter(|name| *name != format!("Soup {seed}")));
        let has_cells = density.is_some() || obstacle_density > 0.0;
        (has_cells && is_known_everywhere(config.spec.rule, fetcher)).then_some(Self { fields, world })
    }

    /// The recipe as the text of a fragment.
    #[cfg(browser)]
    pub(crate) fn text(&self) -> String {
        self.fields.to_string()
    }

    /// Adds a change of rule or grid to the recipe, so that it gives `start`. Returns `None` if that does not give
    /// exactly the same cells, as after any edit that has not been undone.
    pub(super) fn leading_to(self, start: &World, budget: Budget) -> Option<Self> {
        let mut recipe = Some(self).filter(|recipe| recipe.world.generation() == start.generation())?;
        if recipe.world.spec() != start.spec() {
            let spec = start.spec().to_string();
            let is_allowed = is_built_in(start.rule()) && recipe.fields.all("then").count() < MOST_CHANGES;
            recipe.world = is_allowed.then(|| changed_to(&recipe.world, &spec, budget).ok())??;
            recipe.fields = recipe.fields.with("then", spec);
        }
        (recipe.world.next_paste() == start.next_paste() && recipe.world.is_same_pattern(start).ok()?).then_some(recipe)
    }

    /// The recipe's fields, with the bookmarks and labels that have been added. Returns `None` if the pattern's own
    /// comments have changed.
    pub(super) fn fields_with(&self, metadata: &Metadata) -> Option<LinkFields> {
        let opened = &self.world.metadata().comments;
        let own = opened.get(..opened.len().checked_sub(self.fields.all("place").count())?)?;
        let added = metadata.comments.strip_prefix(own)?;
        let are_places = added.iter().all(|comment| format::is_place_comment(comment));
        are_places.then(|| self.fields.only(|name| name != "place").with_each("place", added))
    }
}
