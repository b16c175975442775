//! The title, icon and class by which the desktop knows the window.

use winit::window::{Icon, Window, WindowAttributes};

/// The window's first title, and its class. A Linux desktop finds `packaging/lifescope.desktop` by the class.
const NAME: &str = "lifescope";
/// The picture that `rsvg-convert --width 64 web/static/icon.svg` makes.
const ICON: &[u8] = include_bytes!("icon.png");

pub(super) fn window_attributes() -> WindowAttributes {
    let attributes = Window::default_attributes().with_title(NAME).with_window_icon(icon());
    // This sets X11's class too, which would otherwise be whatever the program's file is called.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, NAME, NAME);
    #[cfg(windows)]
    let attributes = winit::platform::windows::WindowAttributesExtWindows::with_taskbar_icon(attributes, icon());
    attributes
}

fn icon() -> Option<Icon> {
    let picture = image::load_from_memory(ICON).ok()?.into_rgba8();
    let (width, height) = picture.dimensions();
    Icon::from_rgba(picture.into_raw(), width, height).ok()
}

#[test]
fn the_window_has_an_icon() {
    assert!(window_attributes().window_icon.is_some());
}
