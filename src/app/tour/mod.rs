//! The way in for a newcomer: the welcome over the demonstration, and the tour.
//!
//! The tour shows real worlds in a tab of its own, a *scratch* tab, whose edits are never saved, copied for recovery or
//! asked about. Its card is docked beside the canvas like a panel, so it covers no cells. `explorer/guidance.rs` joins
//! both to the rest of the window.

mod card;
mod fates;
mod flight;
mod guide;
mod hints;
mod soups;
mod steps;
mod welcome;

pub(super) use self::guide::{Tour, TourChoice};
pub(super) use self::hints::ZOOM_IN;
pub(super) use self::soups::{huge_soup, soup_to_time};
pub(super) use self::welcome::{Welcome, WelcomeChoice};
