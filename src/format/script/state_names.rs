//! The names by which a script's `COLOR` command gives a state.

use crate::rule::{Rule, Suffix};

/// The names of History's states. Each state also has a name in small letters, in which the first two differ.
pub(super) const HISTORY: &str = "OFF,ON,HISTORY,MARK1,MARKOFF,MARK2,KILL";
const SUPER: &str = "dead,on,off,marked on trail,marked off trail,marked on alt,boundary,marked on no-trail,\
    marked off no-trail,on trail 2,off trail 2,on trail 3,off trail 3,on no-trail 1,off disappearing,on no-trail 2,\
    off vanishing,on no-trail 3,off cycling 1,on no-trail 4,off cycling 2,on no-trail 5,off cycling 3,on no-trail 6,\
    hidden,on no-trail 7";
const INVESTIGATOR: &str = "off,on,killer on,killer off,eternal on,eternal off,p2 killer on,p2 killer off,egg on,\
    egg off,p2 on,p2 off,p2 egg on,p2 egg off,inverter,catalyst,catalyst killer,on births,off births,on p2 births,\
    off p2 births";

/// The state of `rule` that has this number or name. Returns `None` if there is none.
pub(super) fn state_named(name: &str, rule: Rule) -> Option<usize> {
    let listed = |names: &str| names.split(',').position(|own| own.eq_ignore_ascii_case(name));
    let by_name = || match rule.suffix() {
        Some(Suffix::History) => listed(HISTORY),
        Some(Suffix::Super) => listed(SUPER),
        Some(Suffix::Investigator) => listed(INVESTIGATOR),
        None if rule.has_dying_states() => name.strip_prefix("dying ")?.parse::<usize>().ok()?.checked_add(1),
        None => (0..rule.states() as usize).find(|&state| rule.state_name(state as u8) == name),
    };
    let state = name.parse().ok().or_else(by_name).or((name == "alive").then_some(1));
    state.filter(|&state| state < rule.states() as usize)
}
