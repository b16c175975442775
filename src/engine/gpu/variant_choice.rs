//! Chooses the variant of the block kernel that a world starts on, and those that are worth a trial.
//!
//! These are first guesses, from the rule and the size alone. Nothing that an adapter says of itself tells how many
//! registers or cores it has, so the tuner measures which is fastest.
//!
//! NVIDIA's defaults were timed on an H100. The others were checked only by what Mesa's RADV compiler makes of
//! `lifescope bench --print-kernel default` for AMD's RDNA2, which needs no card. No kernel spills a register there.
//! The table is for a 65,536² torus. It counts vector registers, and the vector ALU instructions of one generation of a
//! block. "Many letters" is the rule B2k3acijr4ijqy6i7c/S2aek3ijnqr4it5n.
//!
//! | World                     | Kernel         | Registers | Instructions |
//! |---------------------------|----------------|-----------|--------------|
//! | Life                      | binary-8x2-128 | 128       | 1,153        |
//! | Life with obstacles       | binary-4x2-128 | 128       | 652          |
//! | B3/S2-i34q                | binary-8x2-128 | 128       | 1,941        |
//! | Many letters              | binary-8x2-128 | 168       | 4,853        |
//! | Brian's Brain             | binary-4x2-128 | 128       | 1,024        |
//! | Star Wars                 | binary-4-128   | 128       | 631          |
//! | Generations with 9 states | binary-4-128   | 216       | 671          |
//! | LifeHistory               | binary-4-128   | 128       | 746          |
//! | WireWorld                 | binary-4-128   | 128       | 1,040        |
//! | LifeSuper                 | binary-2       | 216       | 1,143        |
//! | LifeInvestigator          | binary-2       | 248       | 1,210        |

use super::kernel_spec::KernelSpec;
use super::variant::KernelVariant;
use crate::gpu::{Device, TEXEL_CELLS};

/// The number of invocations that it takes to keep a large card busy.
const FILLING_INVOCATIONS: u64 = 1 << 15;
/// The number of texels that one invocation should keep in registers, over all planes. Together with the intermediate
/// values of the rule's circuit, they take about 128 registers.
const BLOCK_TEXELS: u32 = 16;
/// The same number on an NVIDIA card. A block then takes nearly all the 255 registers that an invocation may have,
/// which on an H100 is faster than leaving room for more invocations.
const NVIDIA_BLOCK_TEXELS: u32 = 24;
/// No card has registers for a block of more texels than this.
const MOST_CARD_TEXELS: u32 = 32;
/// A block is two texels wide, which halves the memory traffic, if that leaves registers for this many rows.
const LEAST_WIDE_ROWS: u32 = 4;
/// A rule counts as heavy if it costs at least this many times as much as Life. A heavy rule is limited by arithmetic,
/// not memory, even at 8 generations a pass. So a block two texels wide, which allows 16, would gain nothing and take
/// longer to compile.
const HEAVY_COST: f64 = 6.0;

impl KernelSpec {
    fn texels(&self) -> u64 {
        u64::from(self.grid.width.div_ceil(TEXEL_CELLS)) * self.grid.height()
    }

    /// Returns the number of planes that a block holds in registers, including any obstacles.
    fn held_planes(&self) -> u32 {
        self.world.rule.planes() as u32 + u32::from(self.obstacles)
    }

    /// Returns the variant, with two-input gates, for a hardware device that has registers for `block_texels`.
    fn hardware_variant(&self, block_texels: u32) -> KernelVariant {
        let is_heavy = self.cost >= HEAVY_COST;
        let is_wide = !is_heavy && 2 * LEAST_WIDE_ROWS * self.world.rule.planes() as u32 <= block_texels;
        let texels = 1 + u32::from(is_wide);
        // A block has as many rows as fit in registers, or fewer if the grid would then have too few blocks to keep a
        // large card busy.
        let fitting = if is_heavy { 2 } else { block_texels / (texels * self.held_planes()) };
        let filling = self.texels() / (u64::from(texels) * FILLING_INVOCATIONS);
        let rows = u64::from(fitting).min(filling).max(2) as u32 / 2 * 2;
        // A larger workgroup spends less of its work on halo rows, but a small grid has too few of them to share among
        // the card's cores. With 256 invocations an NVIDIA core may have registers for only one workgroup, and then
        // stands idle while that one loads its rows.
        let invocations = if filling < u64::from(rows) { 64 } else { 128 };
        self.fitted(KernelVariant::new(rows, texels, invocations))
    }

    /// Returns the variant that a hardware device starts on, unless it is NVIDIA's.
    pub(crate) fn hardware_default(&self) -> KernelVariant {
        self.hardware_variant(BLOCK_TEXELS)
    }

    /// Returns the variant that an NVIDIA card starts on.
    pub(crate) fn nvidia_default(&self) -> KernelVariant {
        let variant = self.hardware_variant(NVIDIA_BLOCK_TEXELS);
        // Small workgroups share out more evenly, and with blocks of several rows their halos cost little.
        let invocations = if variant.rows > 2 { 64 } else { variant.invocations };
        self.fitted(KernelVariant { ternary: true, invocations, ..variant })
    }

    /// Returns the variant that a software driver starts on. Large blocks suit software, which has no limit on
    /// registers and is slow to access workgroup memory and textures. But they are slow to compile, so a small grid,
    /// whose runs are usually short, gets smaller blocks.
    fn software_default(&self) -> KernelVariant {
        let (rows, texels) = match self.texels() {
            _ if self.cost >= HEAVY_COST => (2, 1),
            ..1024 => (4, 1),
            _ if self.world.rule.planes() > 1 || self.cost > 2.0 => (8, 1),
            1024..65_536 => (8, 2),
            _ => (16, 2),
        };
        self.fitted(KernelVariant::new(rows, texels, 32))
    }

    pub(crate) fn default_on(&self, device: &Device) -> KernelVariant {
        const NVIDIA: u32 = 0x10de;
        match device.adapter.get_info().vendor {
            _ if device.is_software() => self.software_default(),
            NVIDIA => self.nvidia_default(),
            _ => self.hardware_default(),
        }
    }

    /// Returns the variant for a pass that steps only the unsettled tiles, each one texel wide. It is derived from
    /// `whole`, the variant for a pass over the whole grid.
    pub(super) fn for_tiles(&self, whole: KernelVariant) -> KernelVariant {
        /// With its halo a tile is 44 rows tall, so two blocks of this height cover it exactly. They are used if
        /// `whole` has very large blocks, as it does on a software driver. On an H100 the height makes no difference to
        /// the speed, so smaller variants get at most `SHORT` rows, which compile sooner.
        const HALF_TILE: u32 = 22;
        const SHORT: u32 = 8;
        let rows = if whole.rows * whole.texels >= MOST_CARD_TEXELS { HALF_TILE } else { whole.rows.min(SHORT) };
        self.fitted(KernelVariant { rows, texels: 1, invocations: whole.invocations.min(64), ..whole })
    }

    /// Lists a default variant and those near it, the most promising first. Variants that this world cannot use are
    /// left out.
    pub(crate) fn candidates(&self, default: KernelVariant) -> Vec<KernelVariant> {
        let KernelVariant { rows, texels, invocations, ternary } = default;
        let other_width = KernelVariant { texels: 3 - texels, rows: rows * texels / (3 - texels), ..default };
        let near = [
            default,
            KernelVariant { ternary: !ternary, ..default },
            KernelVariant { rows: rows / 2, ..default },
            other_width,
            KernelVariant { invocations: (2 * invocations).min(KernelVariant::MOST_INVOCATIONS), ..default },
            KernelVariant { invocations: invocations / 2, ..default },
            KernelVariant { rows: rows * 3 / 2, ..default },
            KernelVariant { rows: other_width.rows / 2, ..other_width },
            KernelVariant { rows: 2 * rows, ..default },
        ];
        let mut distinct = indexmap::IndexSet::from(near.map(|variant| self.fitted(variant)));
        // Large blocks take long to compile, so leave out those that cannot win. Only software has a default as large
        // as a card's limit, and may gain by going beyond it.
        let texels_of = |variant: &KernelVariant| variant.rows * variant.texels * self.held_planes();
        let fits = |variant: &_| texels_of(variant) <= MOST_CARD_TEXELS || texels_of(&default) >= MOST_CARD_TEXELS;
        let is_short = |variant: &KernelVariant| f64::from(variant.rows * variant.texels) * self.cost <= 128.0;
        distinct.retain(|variant| *variant == default || (fits(variant) && is_short(variant)));
        distinct.into_iter().collect()
    }
}
