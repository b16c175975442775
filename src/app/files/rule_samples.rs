//! The small worlds that the previews of the named rules show.

use std::num::NonZeroUsize;

use crate::cells::Grid;
use crate::engine::{Options, Simulation};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::format::library;
use crate::rule::{RuleDescription, RuleSample};
use crate::world::{Soups, Topology, World};

/// Runs a named rule's soup or pattern until it has taken on the rule's look. The world is small enough for its cells
/// to be made out in a thumbnail.
pub(crate) fn preview_world(name: &str) -> Result<World> {
    let unknown = || Error::invalid("this rule has no preview");
    let (rule, sample) = (name.parse()?, RuleDescription::named(name).ok_or_else(unknown)?.sample);
    let soup = match sample {
        RuleSample::Soup(soup) => soup,
        RuleSample::Pattern(pattern) => {
            let world = library::find(pattern).ok_or_else(unknown)?.world()?.with_rule(rule);
            return advanced(&world, 400);
        }
    };
    // Rules of long range make larger shapes.
    let side = if rule.reach() > 1 { 120 } else { 40 };
    let (grid, patch) = (Grid::new(side, side)?, u64::from(soup.side));
    let area = if soup.is_patch { Grid::new(patch, patch)? } else { grid };
    let world = Soups::new(World::new(rule, Topology::Torus(grid)), area, soup.percent / 100.0)?.world(1)?;
    advanced(&world, if soup.is_patch && patch < 16 { 16 } else { 30 })
}

fn advanced(world: &World, generations: u32) -> Result<World> {
    let engine = if world.topology().grid().is_some() { EngineKind::Cpu } else { EngineKind::Tiles };
    let mut simulation =
        Simulation::new(world, &Options { engine, threads: Some(NonZeroUsize::MIN), ..Options::default() })?;
    simulation.advance(generations)?;
    simulation.into_world()
}

#[cfg(test)]
mod tests {
    use num_traits::ToPrimitive;

    use super::*;
    use crate::app::files::soup_recipe::soup_area;
    use crate::rule::{Rule, named_rules, suited_soup};
    use crate::testing::contents;

    fn population(world: &World) -> u64 {
        world.census().unwrap().population.to_u64().unwrap()
    }

    #[test]
    fn every_named_rule_has_a_description_and_a_preview() {
        for (name, ..) in named_rules() {
            let (description, preview) = (RuleDescription::named(name).expect(name), preview_world(name).expect(name));
            assert!(description.text.len() <= 70 && population(&preview) > 0, "{name}");
            assert_eq!(RuleDescription::of(name.parse().unwrap()).map(|own| own.sample), Some(description.sample));
        }
    }

    #[test]
    fn every_named_rules_soup_moves_and_is_later_alive_but_not_solid() {
        let torus = Topology::Torus(Grid::new(400, 300).unwrap());
        for (name, ..) in named_rules() {
            let rule: Rule = name.parse().unwrap();
            let Some(soup) = suited_soup(rule) else {
                let machine = preview_world(name).unwrap();
                let [one, next] = [0, 1].map(|generations| advanced(&machine, generations).unwrap());
                assert_ne!(contents(&one), contents(&next), "{name}");
                continue;
            };
            for (topology, seed) in [(torus, 1), (torus, 2), (Topology::Unbounded, 3)] {
                let soups = Soups::new(World::new(rule, topology), soup_area(soup, topology), soup.percent / 100.0);
                let early = advanced(&soups.unwrap().world(seed).unwrap(), 6).unwrap();
                // A patch may spread by the rule's whole range in each generation, so a long range needs less time.
                let generations = if soup.is_patch { 144 / rule.reach() } else { 144 };
                let (next, late) = (advanced(&early, 1).unwrap(), advanced(&early, generations).unwrap());
                assert!(
                    population(&early) != population(&next) || contents(&early) != contents(&next),
                    "{name} on {topology}"
                );
                let left = population(&late);
                assert!(
                    left >= 30 && (topology != torus || left < 400 * 300 * 95 / 100),
                    "{name} on {topology}: {left}"
                );
            }
        }
    }
}
