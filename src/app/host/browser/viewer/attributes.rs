//! The attributes of a `<lifescope-viewer>` that are not fields of a link. Those that are given win over the pattern's
//! script.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::app::session::settings::Settings;
use crate::document::Speed;
use crate::error::{Error, Result, quoted};
use crate::numbers::{parse_count, parse_rate};
use crate::render::{Palette, ViewMode};

/// The value of the `loop` attribute.
pub(super) enum LoopChoice {
    Off,
    /// The attribute has no value, so the viewer chooses the generation.
    Automatic,
    At(BigUint),
}

/// Each field is `None` if its attribute is absent.
pub(super) struct ViewerAttributes {
    pub(super) palette: Option<&'static Palette>,
    pub(super) view: Option<ViewMode>,
    pub(super) speed: Option<Speed>,
    pub(super) autofit: Option<bool>,
    pub(super) autoplay: Option<bool>,
    pub(super) looping: Option<LoopChoice>,
}

impl ViewerAttributes {
    pub(super) fn parse(fields: &[(String, String)]) -> Result<Self> {
        let field = |name: &str| fields.iter().find(|(known, _)| known == name).map(|(_, value)| value.trim());
        let unknown = |name: &str, value: &str| Error::invalid(format!("{name}: {} is not known", quoted(value)));
        let is_on = |value: &str| !value.eq_ignore_ascii_case("off");
        let looping = |value: &str| match value.to_ascii_lowercase().as_str() {
            "off" => Ok(LoopChoice::Off),
            // These are the ways in which HTML and its templates write an attribute that has no value.
            "" | "loop" | "true" => Ok(LoopChoice::Automatic),
            _ => parse_count(value).map(LoopChoice::At).map_err(|error| error.at("loop")),
        };
        // Every whole number is a speed. 0 means one generation a second, and a huge one means the fastest.
        let rate = |value| match parse_count(value) {
            Ok(count) => Ok(count.to_f64().unwrap_or(f64::MAX).max(1.0)),
            Err(_) => parse_rate(value),
        };
        let palette = |name| Palette::named(name).ok_or_else(|| unknown("palette", name));
        Ok(Self {
            palette: field("palette").map(palette).transpose()?,
            view: field("view").map(|name| ViewMode::named(name).ok_or_else(|| unknown("view", name))).transpose()?,
            speed: field("speed").map(rate).transpose().map_err(|error| error.at("speed"))?.map(Speed::new),
            autofit: field("autofit").map(is_on),
            autoplay: field("autoplay").map(is_on),
            looping: field("loop").map(looping).transpose()?,
        })
    }

    pub(super) fn apply_to(&self, settings: &mut Settings) {
        settings.palette = self.palette.unwrap_or(&Palette::DARK).name.into();
        settings.view = self.view.unwrap_or_default().name().into();
    }
}
