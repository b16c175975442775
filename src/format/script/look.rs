//! How a LifeViewer script asks for its pattern to look: the theme and colours, the grid lines and the annotations.

use std::collections::BTreeMap;

use num_traits::ToPrimitive;

use super::annotations::{Annotation, AnnotationKind, AnnotationReader};
use super::commands::{Script, ScriptCommand, ScriptSection};
use super::keywords::ScriptTopic;
use super::skipped::SkipReason;
use super::state_names::{HISTORY, state_named};
use super::themes::{BLENDED, ScriptTheme, theme_number};
use crate::cells::geometry::Point;
use crate::rule::Rule;
use crate::world::{Metadata, Topology};

/// The generations that a cell takes to go through a ramp of colours, unless the script asks for fewer.
pub(crate) const RAMP_GENERATIONS: u32 = 63;
/// The most `THEME` and `GRID` commands in a script.
const MOST_SWITCHES: usize = 1000;

/// The parts of a theme that `COLOR` sets.
const THEME_PARTS: [&str; 7] = ["BACKGROUND", "ALIVE", "ALIVERAMP", "DEAD", "DEADRAMP", "DYING", "DYINGRAMP"];

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ScriptLook {
    pub(crate) annotations: Vec<Annotation>,
    /// Half the size of the pattern that the script came with.
    pattern_middle: Point,
    /// The velocity of `TRACK` in cells per generation, which carries the annotations along with the camera.
    pub(crate) camera_velocity: [f64; 2],
    /// The colour of captions, if the script gives one.
    pub(crate) text_colour: Option<u32>,
    /// The colour of a grid's edges, if the script gives one.
    pub(crate) edge_colour: Option<u32>,
    /// The colours of the ordinary and the major grid lines, where the script gives them.
    pub(crate) line_colours: [Option<u32>; 2],
    /// The number of cells between major grid lines, if the script gives it. There are none for 0.
    pub(crate) major_spacing: Option<u32>,
    /// The generations that a live and a dead cell take to go through their ramps, where the script gives them.
    ramp_lengths: [Option<u32>; 2],
    /// The colour that the script gives for each of the [`THEME_PARTS`].
    parts: [Option<u32>; 7],
    /// The colours that the script gives for states, by their numbers.
    states: BTreeMap<usize, u32>,
    /// Each `THEME` and `GRID`, with the section that it is in.
    switches: Vec<(ScriptSection, LookSwitch)>,
}

/// A setting that a waypoint or a point of interest can change.
#[derive(Debug, Clone, Copy, PartialEq)]
enum LookSwitch {
    Theme(usize),
    /// Back to the theme that the script opened with, together with its colours.
    FirstTheme,
    Grid(bool),
}

/// The colours in which a script draws the cells of one rule.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ScriptColours {
    pub(crate) theme: ScriptTheme,
    /// The colour of each state, from the background on.
    pub(crate) states: Vec<u32>,
    /// The generations that a live and a dead cell take to go through their ramps.
    pub(crate) ramp_lengths: [u32; 2],
}

impl ScriptLook {
    /// Reads the look. `track` has the velocities of the east, south, west and north edges that the camera follows.
    pub(super) fn read(script: &Script, metadata: &Metadata, rule: Rule, track: Option<[f64; 4]>) -> Self {
        let (mut look, mut annotations) = (Self::default(), AnnotationReader::new());
        script.follow(ScriptTopic::Look, |command| look.follow(command, rule, &mut annotations));
        look.annotations = annotations.finish();
        for annotation in &mut look.annotations {
            if let AnnotationKind::Label(text) = &mut annotation.kind {
                *text = with_credits(text, metadata);
            }
        }
        let [east, south, west, north] = track.unwrap_or_default();
        let pattern_middle = metadata.script_anchor.middle.clone().unwrap_or_default();
        Self { camera_velocity: [east.midpoint(west), south.midpoint(north)], pattern_middle, ..look }
    }

    /// The cell from which the annotations' positions count. On a grid, that is the corner which the pattern has if it
    /// is centred.
    pub(crate) fn origin_on(&self, topology: Topology) -> [f64; 2] {
        let Point { x, y } = &self.pattern_middle;
        if topology == Topology::Unbounded { [0.0; 2] } else { [x, y].map(|half| -half.to_f64().unwrap_or_default()) }
    }

    fn follow(
        &mut self,
        command: &ScriptCommand,
        rule: Rule,
        annotations: &mut AnnotationReader,
    ) -> Result<(), SkipReason> {
        let length = || Ok(Some(command.number_in(0, 0.0..=RAMP_GENERATIONS.into())? as u32));
        match (command.keyword, command.word(0)) {
            ("THEME" | "GRID", _) if self.switches.len() >= MOST_SWITCHES => return Err(SkipReason::PastLimit),
            ("THEME", "CUSTOM" | "INITIAL") => self.switches.push((command.section, LookSwitch::FirstTheme)),
            ("THEME", word) => {
                let number = theme_number(word).ok_or(SkipReason::Because("there is no such theme"))?;
                self.switches.push((command.section, LookSwitch::Theme(number)));
            }
            ("GRID", word) => self.switches.push((command.section, LookSwitch::Grid(word != "OFF"))),
            ("GRIDMAJOR", _) => self.major_spacing = Some(command.number_in(0, 0.0..=32.0)? as u32),
            ("AGESTATES", _) => self.ramp_lengths[0] = length()?,
            ("HISTORYSTATES", _) => self.ramp_lengths[1] = length()?,
            ("BASIC", _) | ("SHADER", "BASIC") => self.ramp_lengths = [Some(0); 2],
            ("SHADER", "AGE") => self.ramp_lengths = [None; 2],
            // These ask for what is drawn anyway.
            ("ICONS" | "HEXCELLS" | "TRIANGULARCELLS", _) | ("LAYERS", "1") | ("STARS" | "SNOW", "OFF") => {}
            ("COLOR", _) => self.follow_colour(command, rule, annotations)?,
            _ => annotations.follow(command)?,
        }
        Ok(())
    }

    fn follow_colour(
        &mut self,
        command: &ScriptCommand,
        rule: Rule,
        annotations: &mut AnnotationReader,
    ) -> Result<(), SkipReason> {
        let target = command.text(0).unwrap_or_else(|_| command.word(0).into());
        let colour = colour_at_end(command)?;
        let part = THEME_PARTS.iter().position(|&part| part == target || (part, &*target) == ("DEAD", "dead"));
        let is_in_capitals = command.word(0).starts_with(char::is_uppercase) && !target.contains(char::is_lowercase);
        let slot = match (&*target, part) {
            (_, Some(part)) => &mut self.parts[part],
            ("GRID", _) => &mut self.line_colours[0],
            ("GRIDMAJOR", _) => &mut self.line_colours[1],
            ("BOUNDED", _) => &mut self.edge_colour,
            ("TEXT", _) => &mut self.text_colour,
            // The other words in capitals name a kind of annotation, or else a part of LifeViewer's own controls.
            (name, _) if is_in_capitals && !HISTORY.split(',').any(|own| own == name) => {
                annotations.colour_of(name).ok_or(SkipReason::Unsupported)?
            }
            (name, _) => {
                let state = state_named(name, rule).ok_or(SkipReason::Because("the rule has no such state"))?;
                self.states.insert(state, colour);
                return Ok(());
            }
        };
        *slot = Some(colour);
        Ok(())
    }

    /// Whether the script sets any colour of the cells or the grid, or switches the grid lines.
    pub(crate) fn restyles_cells(&self) -> bool {
        let settings = [self.edge_colour, self.major_spacing].into_iter().chain(self.line_colours);
        settings.flatten().next().is_some() || !self.switches.is_empty() || self.has_own_colours()
    }

    /// The first few colours of the annotations and captions, for a picture with a limited table of colours. The usual
    /// light and dark ink are among them if there is any annotation, or if the picture `has_other_texts`.
    pub(crate) fn inks(&self, has_other_texts: bool) -> Vec<u32> {
        const MOST_INKS: usize = 24;
        let mut inks = if has_other_texts || !self.annotations.is_empty() { vec![0xffffff, 0] } else { Vec::new() };
        for ink in self.text_colour.into_iter().chain(self.annotations.iter().filter_map(|own| own.style.colour)) {
            if inks.len() < MOST_INKS && !inks.contains(&ink) {
                inks.push(ink);
            }
        }
        inks
    }

    fn has_own_colours(&self) -> bool {
        self.parts != [None; 7] || !self.states.is_empty()
    }

    /// The sections in which the theme may change, starting with the opening.
    pub(crate) fn sections(&self) -> impl Iterator<Item = ScriptSection> {
        let later = self.switches.iter().map(|&(section, _)| section).filter(|&own| own != ScriptSection::Opening);
        [ScriptSection::Opening].into_iter().chain(later)
    }

    /// The switches that have been made by the time of `section`, from the latest to the earliest.
    fn switches_up_to(&self, section: ScriptSection) -> impl Iterator<Item = (ScriptSection, LookSwitch)> {
        self.switches.iter().rev().copied().filter(move |(own, _)| match (*own, section) {
            (ScriptSection::Opening, _) => true,
            (ScriptSection::Waypoint(own), ScriptSection::Waypoint(reached))
            | (ScriptSection::Point(own), ScriptSection::Point(reached)) => own <= reached,
            _ => false,
        })
    }

    /// Whether grid lines are drawn during `section`. Returns `None` if the script has not said.
    pub(crate) fn has_grid(&self, section: ScriptSection) -> Option<bool> {
        self.switches_up_to(section).find_map(|(_, own)| if let LookSwitch::Grid(on) = own { Some(on) } else { None })
    }

    /// The colours of the cells during `section`. Returns `None` if the script has given neither a theme nor a colour.
    pub(crate) fn colours(&self, rule: Rule, section: ScriptSection) -> Option<ScriptColours> {
        let latest = self.switches_up_to(section).find(|(_, own)| !matches!(own, LookSwitch::Grid(_)));
        let first = self.switches_up_to(ScriptSection::Opening).find_map(|(_, own)| match own {
            LookSwitch::Theme(number) => Some(number),
            _ => None,
        });
        let (mut theme, states) = match latest {
            Some((own, LookSwitch::Theme(number))) if own != ScriptSection::Opening || !self.has_own_colours() => {
                let theme = ScriptTheme::numbered(Some(number), rule);
                (theme, theme.state_colours(rule))
            }
            _ if first.is_none() && !self.has_own_colours() => return None,
            _ => self.recoloured(ScriptTheme::numbered(first, rule), rule),
        };
        let ramp_lengths = self.ramp_lengths.map(|length| length.unwrap_or(RAMP_GENERATIONS));
        theme.background = states[0];
        // The states of any other rule are drawn each in one colour, and leave no trail.
        let has_ramps = rule.states() == 2 || rule.has_dying_states() || rule.is_partitioned();
        if ramp_lengths[0] == 0 || rule.states() > 2 {
            theme.alive = [states[1]; 2];
        }
        if ramp_lengths[1] == 0 || !has_ramps {
            theme.dead = [states[0]; 2];
        }
        Some(ScriptColours { theme, states, ramp_lengths })
    }

    /// Applies the script's own colours to a theme, and returns it with the colour of each state.
    fn recoloured(&self, mut theme: ScriptTheme, rule: Rule) -> (ScriptTheme, Vec<u32>) {
        let of_state = |state: usize| self.states.get(&state).copied();
        let [background, alive, alive_ramp, dead, dead_ramp, dying, dying_ramp] = self.parts;
        let background = of_state(0).or(background);
        theme.background = background.unwrap_or(theme.background);
        theme.alive = [of_state(1).or(alive).unwrap_or(theme.alive[0]), alive_ramp.unwrap_or(theme.alive[1])];
        theme.dead = [dead.unwrap_or(theme.dead[0]), dead_ramp.unwrap_or(theme.dead[1])];
        theme.dying = [dying.unwrap_or(BLENDED), dying_ramp.unwrap_or(theme.dying[1])];
        let mut states = theme.state_colours(rule);
        states[0] = background.unwrap_or(states[0]);
        self.states.range(..states.len()).for_each(|(&state, &colour)| states[state] = colour);
        (theme, states)
    }
}

/// Reads the colour that a `COLOR` command ends with: numbers for red, green and blue, or a CSS name or code.
fn colour_at_end(command: &ScriptCommand) -> Result<u32, SkipReason> {
    let last = command.arguments().len().checked_sub(1).filter(|&last| last > 0).ok_or(SkipReason::BadArguments)?;
    if command.number(last).is_err() {
        let colour = csscolorparser::parse(command.word(last)).map_err(|_| SkipReason::Because("no such colour"))?;
        return Ok(u32::from_be_bytes(colour.to_rgba8()) >> 8);
    }
    let first = last.checked_sub(2).filter(|&first| first > 0).ok_or(SkipReason::BadArguments)?;
    (first..=last).try_fold(0, |colour, at| Ok(colour << 8 | command.number_in(at, 0.0..=255.0)? as u32))
}

/// Puts the pattern's name and author in place of the first `#N` and `#O` in a label.
pub(super) fn with_credits(text: &str, metadata: &Metadata) -> String {
    const LONGEST: usize = 200;
    [("#N", &metadata.name), ("#O", &metadata.author)].into_iter().fold(text.into(), |text, (code, credit)| {
        let credit = credit.iter().flat_map(|credit| credit.chars().take(LONGEST));
        if text.contains(code) { text.replacen(code, &credit.collect::<String>(), 1) } else { text }
    })
}
