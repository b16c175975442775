//! The window: winit and egui. It only translates between a person and the layers below.

mod action;
mod canvas;
mod controls;
mod demonstration;
mod dialogs;
mod document;
mod editor;
mod explorer;
mod finding;
mod help;
mod input;
mod job;
mod minimap;
mod notices;
mod overlay;
mod panels;
mod recovery;
mod settings;
mod shape_form;
mod source;
mod status_bar;
mod surface;
mod theme;
mod timeline;
mod toolbar;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

pub(crate) use self::demonstration::Demonstration;
use self::explorer::Explorer;
use self::settings::Home;
use self::surface::Surface;
use crate::engine::Setup;
use crate::world::World;

/// What the window opens on.
pub(crate) struct Opening {
    pub(crate) world: World,
    pub(crate) title: String,
    pub(crate) plays: bool,
    pub(crate) file: Option<PathBuf>,
    /// It is shown close enough to see cells, with a word of welcome.
    pub(crate) is_demonstration: bool,
}

/// Makes the opening, once the hardware is known.
type MakeOpening<'a> = Box<dyn FnOnce(&Demonstration) -> Result<Opening> + 'a>;

/// Shows the window until it is closed.
pub(crate) fn open(setup: Setup, opening: impl FnOnce(&Demonstration) -> Result<Opening>) -> Result<()> {
    let events = EventLoop::with_user_event().build().map_err(|_| {
        anyhow!(
            "there is no display to open a window on; start from a desktop, or use `lifescope run`, which needs none"
        )
    })?;
    let mut app =
        App { waiting: Some((setup, Box::new(opening))), waker: events.create_proxy(), open: None, outcome: Ok(()) };
    events.run_app(&mut app)?;
    app.outcome
}

struct App<'a> {
    waiting: Option<(Setup, MakeOpening<'a>)>,
    waker: EventLoopProxy<()>,
    open: Option<Open>,
    outcome: Result<()>,
}

struct Open {
    explorer: Explorer,
    surface: Surface,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
}

impl Open {
    fn new(
        events: &ActiveEventLoop,
        mut setup: Setup,
        opening: MakeOpening,
        waker: EventLoopProxy<()>,
    ) -> Result<Self> {
        use winit::dpi::LogicalSize;
        // Hidden until there is a world, so that an error does not flash a window.
        let attributes = Window::default_attributes().with_title("lifescope").with_visible(false);
        let screen = events.primary_monitor().map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()));
        let size = screen.map_or([1280, 720], |screen| [screen.width.clamp(320, 1280), screen.height.clamp(240, 720)]);
        let attributes =
            attributes.with_inner_size(LogicalSize::<u32>::from(size)).with_min_inner_size(LogicalSize::new(320, 240));
        let window = Arc::new(events.create_window(attributes)?);
        let surface = Surface::new(&window, events.owned_display_handle(), setup.gpu.adapter.as_deref())?;
        setup.gpu.device = Some(surface.device().clone());
        let opening = opening(&Demonstration::new(surface.device(), &setup))?;
        // The loop may have ended by the time the stepping thread has news.
        let explorer =
            Explorer::new(opening, setup, Home::of_user(), Arc::new(move || waker.send_event(()).unwrap_or_default()))?;
        let context = egui::Context::default();
        theme::apply(&context);
        let largest_texture = surface.device().raw.limits().max_texture_dimension_2d as usize;
        let input = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, None, None, Some(largest_texture));
        window.set_visible(true);
        window.request_redraw();
        Ok(Self { explorer, surface, input, window, title: String::new() })
    }

    /// Returns how long the picture will stay right if nothing happens.
    fn redraw(&mut self) -> Result<Duration> {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return Ok(Duration::MAX);
        }
        let context = self.input.egui_ctx().clone();
        let mut raw = self.input.take_egui_input(&self.window);
        self.input.egui_input_mut().events = input::hold_back(&mut raw.events);
        let mut output = context.run_ui(raw, |ui| self.explorer.show(ui));
        let layers = self.explorer.prepare(&context, &mut self.surface.renderers)?;
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        // Outside a text field, Ctrl+C and its like are keys as any other.
        self.input.set_clipboard_shortcuts(context.text_edit_focused());
        let title = self.explorer.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let viewport = output.viewport_output.get(&egui::ViewportId::ROOT);
        let delay = viewport.map_or(Duration::MAX, |viewport| viewport.repaint_delay);
        if viewport.is_some_and(|viewport| viewport.commands.contains(&egui::ViewportCommand::RequestPaste)) {
            let text = self.input.clipboard_text().unwrap_or_default();
            self.input.egui_input_mut().events.push(egui::Event::Paste(text));
        }
        let delay = if self.input.egui_input().events.is_empty() { delay } else { Duration::ZERO };
        let is_shown = self.surface.present(&self.window, &context, output, layers)?;
        Ok(if is_shown { delay } else { delay.min(Duration::from_millis(100)) })
    }
}

impl App<'_> {
    fn fail(&mut self, events: &ActiveEventLoop, error: anyhow::Error) {
        self.outcome = Err(error);
        events.exit();
    }

    fn request_redraw(&self) {
        self.open.iter().for_each(|open| open.window.request_redraw());
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.waiting.take().map(|(setup, opening)| Open::new(events, setup, opening, self.waker.clone())) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => self.fail(events, error),
            None => {}
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            events.set_control_flow(ControlFlow::Wait);
            self.request_redraw();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.request_redraw();
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::Destroyed => events.exit(),
            WindowEvent::CloseRequested => {
                open.explorer.quit();
                if open.explorer.wants_to_quit() {
                    events.exit();
                }
                // There is a question to answer, which must not wait unseen.
                open.window.set_minimized(false);
                open.window.request_redraw();
            }
            WindowEvent::RedrawRequested => match open.redraw() {
                Ok(_) if open.explorer.wants_to_quit() => events.exit(),
                Ok(Duration::ZERO) => open.window.request_redraw(),
                Ok(delay) => events.set_control_flow(
                    Instant::now().checked_add(delay).map_or(ControlFlow::Wait, ControlFlow::WaitUntil),
                ),
                Err(error) => self.fail(events, error),
            },
            event => {
                if open.input.on_window_event(&open.window, &event).repaint {
                    open.window.request_redraw();
                }
            }
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display is still connected.
        self.open = None;
    }
}
