//! The world that the explorer starts on.
//!
//! With no pattern, it starts on the demonstration: continents of soup that burn down to ash, glider guns at sea
//! that keep them active, and a few round walls. The demonstration is sized to the hardware.
//!
//! Links and stored tabs give the demonstration by its width and seed alone, so its cells must be the same on every
//! machine and in every release. That is why it uses neither the system's trigonometry nor Rust's default hasher.

use std::f64::consts::TAU;
use std::hash::{BuildHasher, BuildHasherDefault, Hash};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use libm::{cos, pow, sin};
use siphasher::sip::SipHasher13;

use crate::cells::geometry::Point;
use crate::cells::tree::{LEAF_SIDE, Leaf, Quadtree, StripBuilder, Turn};
use crate::cells::{Grid, Plane, Planes};
use crate::edit::Clip;
use crate::engine::Setup;
use crate::error::Result;
use crate::format::library;
use crate::gallery::GalleryEntry;
use crate::memory::Budget;
use crate::platform::parallel::*;
use crate::rule::Rule;
use crate::world::{Topology, World};

/// The first world of a window or page, and how it is to be shown.
pub(crate) struct Startup {
    pub(crate) world: World,
    pub(crate) title: String,
    /// Whether the world starts running at once.
    pub(crate) plays: bool,
    /// The command-line arguments that give the same world, or `None` if no arguments do.
    pub(crate) arguments: Option<Vec<String>>,
    /// The file that the world was read from, if any.
    pub(crate) file: Option<PathBuf>,
    /// The entry of the gallery that the world is, if it is one.
    pub(crate) entry: Option<&'static GalleryEntry>,
    /// Files to open once the window is up. The first replaces `world`, and the others get tabs of their own.
    pub(crate) files_to_open: Vec<PathBuf>,
    /// Folders to search for rule files, besides the usual places.
    pub(crate) rule_folders: Vec<PathBuf>,
    /// Whether the world is the demonstration, which runs faster than usual and comes with the welcome.
    pub(crate) is_demonstration: bool,
}

impl Startup {
    /// The startup for a world that came from neither a file nor the command line.
    pub(crate) fn of(world: World, title: String, is_demonstration: bool) -> Self {
        Self {
            world,
            title,
            plays: is_demonstration,
            arguments: None,
            file: None,
            entry: None,
            files_to_open: Vec::new(),
            rule_folders: Vec::new(),
            is_demonstration,
        }
    }
}

/// The side of the largest square soup that this machine runs smoothly, and that has no more than `most_cells` cells.
pub(crate) fn comfortable_side(setup: &Setup, most_cells: u64) -> u32 {
    let mut side: u32 = match cfg!(browser) {
        true if setup.gpu.hardware().is_ok_and(|found| found.is_some()) => 4096,
        true => 2048,
        false if setup.gpu.device.as_ref().is_some_and(|device| !device.is_software()) => 16_384,
        false => 8192,
    };
    while side > 256 && u64::from(side * side) > most_cells {
        side /= 2;
    }
    side
}

/// The side, in cells, of the squares that are each wholly land or wholly sea. They give the coast a ragged edge.
const PATCH: usize = 8;
/// The number of sine waves that are summed to make the terrain.
const WAVES: u32 = 14;
/// The number of random places that are tried for a gun. A place gets one only if it is far out at sea.
const GUN_SITES: u32 = 240;
/// The number of round walls.
const RINGS: u32 = 6;

/// Makes the demonstration world, on a torus that is twice as wide as it is high.
pub(crate) struct Demonstration {
    pub(crate) grid: Grid,
    budget: Budget,
}

impl Demonstration {
    /// The density of the soup on land.
    pub(crate) const DENSITY: f64 = 0.35;
    /// The widths that some machine may choose.
    pub(crate) const WIDTHS: RangeInclusive<u32> = 256..=16_384;

    /// Chooses a size that suits the graphics device and the memory limit.
    pub(crate) fn new(setup: &Setup) -> Self {
        // The grid has width² / 2 cells, so this allows two bytes for each cell, which leaves room to spare.
        Self::of_width(comfortable_side(setup, setup.budget.limit()), setup.budget)
    }

    pub(crate) fn of_width(width: u32, budget: Budget) -> Self {
        Self { grid: Grid { width, height: width / 2 }, budget }
    }

    /// Makes the demonstration under Life, at the default density.
    pub(crate) fn world(&self, seed: u64) -> Result<World> {
        let soup = World::new(Rule::default(), Topology::Torus(self.grid)).with_soup(self.grid, Self::DENSITY, seed)?;
        self.with_seas(&soup, seed)
    }

    /// Clears the seas out of a soup that fills the grid, and puts guns in them. Round walls are added unless the soup
    /// already has obstacles.
    pub(crate) fn with_seas(&self, soup: &World, seed: u64) -> Result<World> {
        let terrain = Terrain::new(self.grid, seed);
        let land = soup.cells().live.intersection(&self.land(&terrain, seed)?, self.budget)?;
        let live = Plane::Tree(land.union(&self.guns(&terrain, seed)?, self.budget)?);
        let world = soup.with_planes(&Planes::new(live, soup.cells().obstacles.clone()), self.budget)?;
        if world.has_obstacles() {
            Ok(world)
        } else {
            world.with_obstacles((0..RINGS).flat_map(|ring| self.ring(ring, seed)))
        }
    }

    /// The cells of one round wall with a gate. The walls are spaced out along the grid, so that no two cross.
    fn ring(&self, ring: u32, seed: u64) -> impl Iterator<Item = (i64, i64)> + use<> {
        let (spacing, height) = (f64::from(self.grid.width) / f64::from(RINGS), f64::from(self.grid.height));
        let [size, place, gate] = [0u16, 1, 2].map(|nth| random((seed, ring, nth)));
        let (radius, x, y) = (
            spacing * (0.15 + 0.2 * size),
            spacing * (f64::from(ring) + 0.5 - f64::from(RINGS) / 2.0),
            height * 0.7 * (place - 0.5),
        );
        let angles = (0..(1.8 * TAU * radius) as u32).map(move |step| TAU * gate + f64::from(step) / (2.0 * radius));
        // The wall is drawn with squares of 2 by 2 cells, so that it has no diagonal gaps.
        angles.flat_map(move |angle| {
            let (left, top) = ((x + radius * cos(angle)) as i64, (y + radius * sin(angle)) as i64);
            [(left, top), (left + 1, top), (left, top + 1), (left + 1, top + 1)]
        })
    }

    /// A mask in which the cells on land are set.
    fn land(&self, terrain: &Terrain, seed: u64) -> Result<Arc<Quadtree>> {
        let [columns, rows] = [self.grid.width, self.grid.height].map(|cells| (cells as usize).div_ceil(LEAF_SIDE));
        let leaf = |at: usize| -> Leaf {
            let (left, top) = (at % columns * LEAF_SIDE, at / columns * LEAF_SIDE);
            let cover = terrain.height(left as f64, top as f64) + 0.15;
            let is_land = move |x: usize, y: usize| random((seed, at as u32, x as u32, y as u32)) < cover;
            let patches = |y: usize| (0..LEAF_SIDE).step_by(PATCH).filter(move |&x| is_land(x, y));
            let bands: [u32; LEAF_SIDE / PATCH] =
                std::array::from_fn(|y| patches(y).map(|x| ((1 << PATCH) - 1) << x).sum());
            std::array::from_fn(|y| bands[y / PATCH])
        };
        let mut builder = StripBuilder::new(self.budget);
        for (at, leaf) in (0..columns * rows).into_par_iter().map(leaf).collect::<Vec<_>>().iter().enumerate() {
            let (row, column) = ((at / columns) as i64, (at % columns) as i64);
            builder.push(row, column..column + 1, leaf)?;
        }
        builder.finish(self.grid.corner()).map(Arc::new)
    }

    /// The cells of all the glider guns. Each gun is a quarter turn from the one before.
    fn guns(&self, terrain: &Terrain, seed: u64) -> Result<Arc<Quadtree>> {
        let gun = library::find("gosper-glider-gun").map(library::Pattern::world).transpose()?.unwrap_or_default();
        let (mut guns, mut gun) =
            (Arc::<Quadtree>::default(), Clip::around(gun.cells().to_trees(self.budget)?, gun.rule()));
        for site in 0..GUN_SITES {
            let [x, y] = [self.grid.width, self.grid.height].map(|side| f64::from(side) * random((seed, site, side)));
            if terrain.height(x, y) < -0.7 {
                gun = gun.map(|gun| gun.turned(Turn::Clockwise));
                let placed = gun.clone().map(|gun| gun.at(&self.grid.corner().plus(&Point::new(x as i64, y as i64))));
                guns = placed.map_or(Ok(guns.clone()), |placed| guns.union(&placed.trees.live, self.budget))?;
            }
        }
        Ok(guns)
    }
}

/// A height map, as a sum of waves that each fit the torus a whole number of times. The height is above 0 on land, and
/// mostly lies between -2 and 2.
struct Terrain(Vec<Wave>);

struct Wave {
    /// The change of phase from one cell to the next, in radians, along x and along y.
    frequency: [f64; 2],
    phase: f64,
    amplitude: f64,
}

impl Terrain {
    fn new(grid: Grid, seed: u64) -> Self {
        let wave = |nth: u32| {
            let (length, angle) = (pow(1.3, f64::from(nth / 2)) * 2.0, TAU * random((seed, nth, 0u8)));
            let across = (2.0 * length * cos(angle)).round() * TAU / f64::from(grid.width);
            let down = (length * sin(angle)).round() * TAU / f64::from(grid.height);
            Wave { frequency: [across, down], phase: TAU * random((seed, nth, 1u8)), amplitude: 0.9 / length }
        };
        Self((0..WAVES).map(wave).collect())
    }

    fn height(&self, x: f64, y: f64) -> f64 {
        let height = |Wave { frequency: [across, down], phase, amplitude }: &Wave| {
            amplitude * sin(across * x + down * y + phase)
        };
        self.0.iter().map(height).sum()
    }
}

/// A pseudo-random number from 0 to 1 that depends only on `key`.
fn random(key: impl Hash) -> f64 {
    BuildHasherDefault::<SipHasher13>::new().hash_one(key) as f64 / u64::MAX as f64
}
