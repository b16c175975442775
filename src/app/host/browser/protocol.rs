//! The messages between the page and the worker, as JSON. `web/src/protocol.ts` has the same types.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../src/worker/outbox.ts")]
extern "C" {
    #[wasm_bindgen(js_name = postJson)]
    fn post_json(json: &str);
}

pub(super) type ScreenId = u32;

#[derive(Deserialize)]
pub(super) struct Addressed {
    pub(super) screen: ScreenId,
    pub(super) request: PageRequest,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum PageRequest {
    OpenExplorer {
        address: String,
        fragment: String,
        /// Whether an earlier load of the page wrote the fragment, which then only repeats its current tab.
        is_own_fragment: bool,
    },
    OpenViewer,
    Close,
    /// Without input the screen is out of sight, and is not drawn.
    Frame(Option<FrameInput>),
    Link(String),
    Files {
        paths: Vec<PathBuf>,
        purpose: PickPurpose,
    },
    Warn(String),
    /// It is answered with its number.
    Call(u32, ViewerCall),
    Control(ViewerControl),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum ViewerCall {
    /// With the element's attributes, and the file of its `src`.
    Load {
        fields: Vec<(String, String)>,
        file: Option<PathBuf>,
    },
    Advance(String),
    Reset,
    Text(String),
    Fragment,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum ViewerControl {
    Play,
    Pause,
    Step,
    Slower,
    Faster,
    Fit,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum PickPurpose {
    Open,
    OpenInTab,
    Picture,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FrameInput {
    /// In pixels.
    pub(super) size: [u32; 2],
    pub(super) pixel_ratio: f32,
    pub(super) is_full_screen: bool,
    /// False while the last picture is unfinished. The events take effect all the same.
    pub(super) wants_picture: bool,
    pub(super) events: Vec<PageEvent>,
}

/// Positions are in CSS pixels from the canvas's corner.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum PageEvent {
    Held { alt: bool, ctrl: bool, shift: bool, meta: bool },
    Move([f32; 2]),
    Button { at: [f32; 2], button: u8, is_down: bool },
    Leave,
    Wheel { delta: [f32; 2], is_in_lines: bool },
    Pinch(f32),
    Touch { id: i64, at: [f32; 2], phase: FingerPhase },
    Key { key: String, code: String, is_down: bool, repeats: bool },
    Text(String),
    Paste(String),
    Focus(bool),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum FingerPhase {
    Start,
    Move,
    End,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum PageMessage {
    /// The screen wants a frame.
    Wake {
        screen: ScreenId,
    },
    Frame {
        screen: ScreenId,
        output: FrameOutput,
    },
    /// The device has finished the picture of the screen's last frame that had one.
    Picture {
        screen: ScreenId,
    },
    Answer {
        call: u32,
        value: serde_json::Value,
    },
    Refusal {
        call: u32,
        message: String,
    },
    /// The text that the address is to have after its `#`.
    Address {
        fragment: String,
    },
    Pick {
        purpose: PickPurpose,
    },
    /// Those that the page leaves to the browser, such as `Ctrl+Shift+Tab`.
    BrowsersKeys {
        keys: Vec<String>,
    },
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FrameOutput {
    /// Whether the worker's canvas has a picture to go with it.
    pub(super) has_picture: bool,
    pub(super) is_in_sight: bool,
    /// Milliseconds until the next frame is wanted, if no input comes first.
    pub(super) delay: Option<f64>,
    /// As CSS names it.
    pub(super) cursor: &'static str,
    /// Where text is being typed, if it is.
    pub(super) caret: Option<[f32; 2]>,
    pub(super) copied: Option<String>,
    pub(super) wants_paste: bool,
    pub(super) full_screen: Option<bool>,
    pub(super) title: String,
    pub(super) has_unsaved_edits: bool,
    /// Whether leaving now would lose something that has not been stored yet.
    pub(super) has_edits_at_risk: bool,
    pub(super) player: Option<PlayerState>,
    /// Why nothing can be drawn.
    pub(super) failure: Option<String>,
}

/// What a viewer's bar shows.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PlayerState {
    pub(super) is_playing: bool,
    pub(super) generation: String,
    pub(super) population: String,
    pub(super) speed: String,
    pub(super) notice: Option<String>,
}

impl PageMessage {
    pub(crate) fn post(&self) {
        post_json(&serde_json::to_string(self).expect("every key is a string"));
    }
}
