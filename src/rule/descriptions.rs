//! A line about each named rule, and a soup in which the rule shows what it does.
//!
//! The soups were found by running each rule at densities from 2% to 80%, on a torus and on the plane.

use std::sync::LazyLock;

use super::Rule;
use super::names::named_rules;

/// The density and the size of a soup.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct SoupSettings {
    /// The share of the cells that are alive, from 0 to 100.
    pub(crate) percent: f64,
    /// The width and height in cells. Unless the soup is a patch, it spans the world along any axis that has edges.
    pub(crate) side: u32,
    /// Whether the soup keeps its side on a grid too, which leaves it room to grow.
    pub(crate) is_patch: bool,
}

/// What a named rule is best tried on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum RuleSample {
    Soup(SoupSettings),
    /// The built-in pattern with this name. The rule is for machines that are drawn, and a soup does not move under it.
    Pattern(&'static str),
}

pub(crate) struct RuleDescription {
    pub(crate) name: &'static str,
    pub(crate) text: &'static str,
    pub(crate) sample: RuleSample,
}

impl RuleDescription {
    /// Finds a description by the name that [`named_rules`] gives.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        DESCRIPTIONS.iter().find(|description| description.name == name)
    }

    /// Finds the description of a named rule, with or without a suffix such as History.
    pub(crate) fn of(rule: Rule) -> Option<&'static Self> {
        static SPELLINGS: LazyLock<Vec<(String, &str)>> =
            LazyLock::new(|| named_rules().map(|(name, notation, _)| (spelling_of(name, notation), name)).collect());
        let spelling = rule.without_suffix().to_string();
        SPELLINGS.iter().find(|(known, _)| *known == spelling).and_then(|(_, name)| Self::named(name))
    }
}

/// The soup that suits a named rule. Returns `None` for any other rule, and for one under which soups do not move.
pub(crate) fn suited_soup(rule: Rule) -> Option<SoupSettings> {
    if let RuleSample::Soup(soup) = RuleDescription::of(rule)?.sample { Some(soup) } else { None }
}

/// A named rule as it is displayed, such as `B36/S23`. Loading a rule that has no notation may mean compiling its
/// table, so its spelling is made from its name: "Langton's Ant" gives `Langtons-Ant`.
pub(crate) fn spelling_of(name: &str, notation: &str) -> String {
    notation.parse::<Rule>().map_or_else(|_| name.replace("'s ", "s-"), |rule| rule.to_string())
}

const fn soup(percent: f64, side: u32) -> RuleSample {
    RuleSample::Soup(SoupSettings { percent, side, is_patch: false })
}

/// A soup for a rule that would fill a grid and freeze, or that is at its best while it spreads.
const fn patch(side: u32) -> RuleSample {
    RuleSample::Soup(SoupSettings { percent: 50.0, side, is_patch: true })
}

const fn machine(pattern: &'static str) -> RuleSample {
    RuleSample::Pattern(pattern)
}

const fn line(name: &'static str, sample: RuleSample, text: &'static str) -> RuleDescription {
    RuleDescription { name, text, sample }
}

const USUAL: RuleSample = soup(35.0, 64);
/// A soup for a rule in which most of a soup dies, so that a small one may leave nothing.
const WIDE: RuleSample = soup(35.0, 256);
/// A soup for a rule in which live and dead regions compete, so that any other density hands the world to one of them.
const BALANCED: RuleSample = soup(50.0, 256);
const PATCH: RuleSample = patch(16);
const SPECK: RuleSample = patch(6);

static DESCRIPTIONS: &[RuleDescription] = &[
    line("Life", USUAL, "Conway's rule: chaos settles into still lifes, blinkers and gliders"),
    line("HighLife", USUAL, "Much like Life, but with a small pattern that copies itself"),
    line("Seeds", PATCH, "Every cell dies at once, and yet the pattern explodes"),
    line("Day & Night", BALANCED, "Live and dead regions obey the same laws, and fight for room"),
    line("Life without death", PATCH, "An ink blot that sends out straight ladders"),
    line("2x2", USUAL, "Fine, slow chaos, in which 2 by 2 blocks stay blocks"),
    line("2x2 2", USUAL, "A variant of 2x2, with the same fine, slow chaos"),
    line("34 Life", USUAL, "Dense chaos that creeps outward"),
    line("Amoeba", USUAL, "Seething blobs whose edges wander"),
    line("Anneal", BALANCED, "Regions merge, and their borders grow ever smoother"),
    line("AntiLife", USUAL, "Life with live and dead exchanged"),
    line("Assimilation", soup(15.0, 128), "Diamonds grow, and swallow the ones that they touch"),
    line("Bacteria", soup(20.0, 256), "A few colonies survive, and spread slowly"),
    line("Coagulations", PATCH, "Spreading chaos with solid clots in it"),
    line("Coral", WIDE, "Solid reefs that grow slowly at their edges"),
    line("Corrosion of Conformity", USUAL, "An even, grainy chaos that eats its way outward"),
    line("Diamoeba", soup(48.0, 256), "Great solid diamonds with restless edges"),
    line("DotLife", USUAL, "Life in which a lone cell survives, so that chaos lasts"),
    line("DrighLife", USUAL, "HighLife and DryLife together, and livelier than either"),
    line("DryLife", USUAL, "Life with births on seven neighbours too, and longer chaos"),
    line("DryLife without Death", PATCH, "A nearly solid blot that keeps growing"),
    line("EightLife", USUAL, "Life in which a surrounded cell survives"),
    line("Electrified Maze", USUAL, "Scraps of maze that never stop flickering"),
    line("Flock", soup(20.0, 256), "Soon settles into a scatter of tiny still lifes"),
    line("Fredkin", SPECK, "Every pattern turns into nine copies of itself, again and again"),
    line("Gems", soup(15.0, 128), "Sparkling diamonds that keep their outlines"),
    line("Gems Minor", soup(15.0, 128), "Like Gems, with a thinner sparkle"),
    line("Geology", BALANCED, "Continents and oceans emerge slowly from the noise"),
    line("Gnarl", SPECK, "A few cells burst into a knotted square"),
    line("Grounded Life", WIDE, "A relative of Life that leaves very little behind"),
    line("HighLife without Death", PATCH, "A solid blot with a ragged, growing edge"),
    line("Holstein", BALANCED, "Patches like a cow's, with fizzing borders"),
    line("HoneyLife", USUAL, "Life with births and survival on eight neighbours too"),
    line("H-trees", SPECK, "Grows a square of branching, H-shaped twigs"),
    line("Iceballs", PATCH, "Fast, thin chaos, in which solid lumps do not melt"),
    line("InverseLife", USUAL, "A busier Life, with live and dead exchanged"),
    line("IronLife", USUAL, "HighLife and EightLife together"),
    line("Just Friends", USUAL, "Two neighbours give birth, unless they touch each other"),
    line("LeapLife", USUAL, "Close to Life, with a small ship that moves like a knight"),
    line("Live Free or Die", PATCH, "Only lone cells survive, and the pattern explodes"),
    line("LongLife", USUAL, "Striped patches that oscillate with very long periods"),
    line("LowDeath", USUAL, "HighLife with births and survival on eight neighbours too"),
    line("LowDeath without Death", PATCH, "A growing blot that fills in most of its holes"),
    line("LowLife", soup(20.0, 256), "Quickly fades to small, scattered remains"),
    line("Maze", PATCH, "Grows a maze of short, winding passages"),
    line("Mazectric", PATCH, "Grows a maze of long, straight passages"),
    line("Mazectric with Mice", PATCH, "A straight maze, with cells that run along its passages"),
    line("Maze with Mice", PATCH, "A winding maze, with cells that run along its passages"),
    line("Move", soup(20.0, 256), "Little survives but small oscillators and slow ships"),
    line("Pedestrian Life", USUAL, "Life with births on eight neighbours too"),
    line("Pedestrian Life without Death", PATCH, "An ink blot with ladders, much like Life without death"),
    line("Plow World", PATCH, "A growing blot that is almost solid"),
    line("Pseudo Life", USUAL, "Looks like Life, but its chaos lasts far longer"),
    line("Replicator", SPECK, "Every pattern turns into eight copies of itself, again and again"),
    line("Salad", USUAL, "Sparse chaos that depends on how the neighbours are arranged"),
    line("Serviettes", PATCH, "Spreads like lace. Try it with a symmetry"),
    line("Snowflakes", USUAL, "Settles into dots and small, round flakes"),
    line("SnowLife", USUAL, "A blizzard that spreads and never settles"),
    line("Stains", patch(24), "A solid stain that seeps outward and then stops"),
    line("tlife", USUAL, "Close to Life, but the T shape is a spaceship"),
    line("Vote", BALANCED, "Each cell joins the local majority, until the map freezes"),
    line("Walled Cities", USUAL, "Busy towns that are enclosed by fixed walls"),
    line("BBM", patch(32), "Billiard balls that fly diagonally, and bounce off each other"),
    line("Critters", patch(32), "A reversible blob that sheds gliders. Try running it backward"),
    line("HPP Gas", patch(32), "A cloud of particles that collide and spread like a gas"),
    line("Sand", patch(32), "Grains fall, and pile up on obstacles"),
    line("Single Rotation", patch(32), "A lone cell circles, and small groups crawl away as slow ships"),
    line("Tron", PATCH, "A patch grows into ever more nested squares"),
    line("Life 4644", WIDE, "A Life on triangles, with small gliders"),
    line("Banners", WIDE, "Flares drift among small, still remains"),
    line("BelZhab", USUAL, "Crowded waves, like the Belousov-Zhabotinsky reaction"),
    line("Bloomerang", USUAL, "Soft blooms that swell and fade"),
    line("Bombers", USUAL, "Ships with long, glowing trails"),
    line("Brain 6", USUAL, "Wiry swarms that race in straight lines"),
    line("Brian's Brain", WIDE, "Cells fire, rest and fire again, and nearly everything flies"),
    line("Burst", WIDE, "Brief bursts among scattered, still cells"),
    line("Caterpillars", USUAL, "A crawling tangle of short strands"),
    line("Cooties", USUAL, "A dense, restless swarm of specks"),
    line("Ebb & Flow", USUAL, "Dense embers that flare and die down"),
    line("Faders", soup(10.0, 64), "Branching fronts that leave slowly fading trails"),
    line("Fireworks", soup(10.0, 64), "Wide shells of sparks that burst and fade"),
    line("Frogs", WIDE, "Small things that hop about in a sparse world"),
    line("Frozen Spirals", soup(10.0, 256), "Straight waves that curl into square spirals"),
    line("Lava", soup(15.0, 128), "Molten pools swell until they meet"),
    line("Lines", soup(10.0, 64), "Hot spots that leave a mesh of fixed lines"),
    line("Living on the Edge", WIDE, "Flickering clusters on the verge of dying out"),
    line("Meteor Guns", USUAL, "A dense, sparkling field that spreads"),
    line("Nova", WIDE, "Straight fronts with long, smooth afterglows"),
    line("Prairie on Fire", USUAL, "Fires that wander, split and burn out"),
    line("Rake", soup(10.0, 256), "Ships that shed other ships as they go"),
    line("SediMental", WIDE, "Solid islands build up, with sparks around their shores"),
    line("Snake", USUAL, "Small, wriggling trails among still dots"),
    line("Spirals", USUAL, "Square spirals take over the whole world"),
    line("Star Wars", USUAL, "Fixed stations, and streams of ships between them"),
    line("Sticks", USUAL, "A thicket of short, straight rods"),
    line("Swirl", WIDE, "Brief eddies that leave small, still remains"),
    line("Transers", WIDE, "Sparse ships with long, beaded tails"),
    line("Wanderers", WIDE, "Glowing clusters that roam about"),
    line("Worms", soup(10.0, 256), "Thin, striped trails that crawl diagonally"),
    line("Xtasy", USUAL, "Broad, overlapping waves with angular fronts"),
    line("Bugs", soup(45.0, 256), "Hollow blobs that swim about like microbes"),
    line("Bugsmovie", soup(44.0, 512), "Larger and smoother bugs, of which few survive"),
    line("Globe", BALANCED, "Thick, curved bands that ripple and spread"),
    line("Majority", BALANCED, "A vote over a wide area, which melts noise into smooth shapes"),
    line("Majorly", soup(50.0, 512), "A vote over a wider area still, with a few great regions"),
    line("ModernArt", SPECK, "Overlapping rectangles that fade through 255 states"),
    line("Waffle", WIDE, "Spreading sheets with holes in them"),
    line("WireWorld", machine("wireworld-diodes"), "Electrons run along drawn wires"),
    line("Langton's Ant", machine("langtons-ant"), "An ant turns, and flips each cell that it leaves"),
    line("LifeHistory", USUAL, "Life that marks every cell that has ever been alive"),
    line("LifeSuper", USUAL, "Life with more states, for marking and labelling cells"),
    line("LifeInvestigator", USUAL, "Life with fixed cells that kill, feed or flip their neighbours"),
    line("JvN29", machine("growing-wire"), "Von Neumann's rule for machines that build"),
    line("Nobili32", machine("growing-wire"), "Von Neumann's rule, with wires that can cross"),
    line("Hutton32", machine("growing-wire"), "Nobili32, changed to make building simpler"),
];
