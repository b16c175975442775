//! The real window and its event loop.

use std::sync::Arc;
use std::time::Duration;

use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::demonstration::Demonstration;
use super::explorer::Explorer;
use super::startup::Startup;
use super::surface::Surface;
use super::{input, theme};
use crate::engine::{Options, Setup};
use crate::error::{Error, ErrorKind, Result};
use crate::platform::Instant;
use crate::platform::folders::UserFolders;
use crate::world::World;

/// Opens the window on a world, or else on the demonstration, and returns when it is closed.
/// This is the way in for a build without the command line.
pub fn show(world: Option<World>, options: &Options) -> Result<()> {
    let mut setup = Setup::new(options);
    setup.budget = setup.budget.with_ledger();
    Launcher::new()?.run(setup, |demonstration| {
        let is_demonstration = world.is_none();
        let world = world.map_or_else(|| demonstration.world(0), Ok)?;
        let title = world.metadata().name.clone().unwrap_or_else(|| "Untitled".into());
        Ok(Startup { world, title, plays: is_demonstration, file: None, rule_folders: Vec::new(), is_demonstration })
    })
}

/// Sent to the event loop from other threads.
enum LoopEvent {
    Redraw,
    #[cfg(feature = "cli")]
    Exit,
}

/// Makes what the window opens on, once the hardware is known.
type MakeStartup<'a> = Box<dyn FnOnce(&Demonstration) -> Result<Startup> + 'a>;

/// A connection to the display, with no window on it yet.
pub(crate) struct Launcher(EventLoop<LoopEvent>);

impl Launcher {
    pub(crate) fn new() -> Result<Self> {
        let events = EventLoop::with_user_event().build();
        events.map(Self).map_err(|_| Error::unsupported("there is no display to open a window on"))
    }

    /// What closes the window from another thread. It asks nothing, and leaves unsaved edits in a recovery copy.
    #[cfg(feature = "cli")]
    pub(crate) fn closer(&self) -> impl Fn() + Send + 'static {
        let proxy = self.0.create_proxy();
        move || proxy.send_event(LoopEvent::Exit).unwrap_or_default()
    }

    /// Shows the window until it is closed.
    pub(crate) fn run(self, setup: Setup, startup: impl FnOnce(&Demonstration) -> Result<Startup>) -> Result<()> {
        let mut app = App {
            waiting: Some((setup, Box::new(startup))),
            waker: self.0.create_proxy(),
            open: None,
            outcome: Ok(()),
        };
        self.0.run_app(&mut app).map_err(window_failed)?;
        app.outcome
    }
}

fn window_failed(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("the window failed: {error}"))
}

struct App<'a> {
    waiting: Option<(Setup, MakeStartup<'a>)>,
    waker: EventLoopProxy<LoopEvent>,
    open: Option<OpenWindow>,
    outcome: Result<()>,
}

struct OpenWindow {
    explorer: Explorer,
    surface: Surface,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
}

impl OpenWindow {
    fn new(
        events: &ActiveEventLoop,
        mut setup: Setup,
        startup: MakeStartup,
        waker: EventLoopProxy<LoopEvent>,
    ) -> Result<Self> {
        use winit::dpi::LogicalSize;
        // Hidden until there is a world, so that an error does not flash a window.
        let attributes = Window::default_attributes().with_title("lifescope").with_visible(false);
        let screen = events.primary_monitor().map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()));
        let size = screen.map_or([1280, 720], |screen| [screen.width.clamp(320, 1280), screen.height.clamp(240, 720)]);
        let attributes =
            attributes.with_inner_size(LogicalSize::<u32>::from(size)).with_min_inner_size(LogicalSize::new(320, 240));
        let window = Arc::new(events.create_window(attributes).map_err(window_failed)?);
        let surface = Surface::new(&window, events.owned_display_handle(), setup.gpu.adapter.as_deref())?;
        setup.gpu.device = Some(surface.device().clone());
        let startup = startup(&Demonstration::new(surface.device(), &setup))?;
        // The loop may have ended by the time another thread asks for a redraw.
        let explorer = Explorer::new(
            startup,
            setup,
            UserFolders::find(),
            Arc::new(move || waker.send_event(LoopEvent::Redraw).unwrap_or_default()),
        )?;
        let context = egui::Context::default();
        theme::apply(&context);
        let largest_texture = surface.device().raw.limits().max_texture_dimension_2d as usize;
        let input = egui_winit::State::new(context, egui::ViewportId::ROOT, &window, None, None, Some(largest_texture));
        window.set_visible(true);
        window.request_redraw();
        Ok(Self { explorer, surface, input, window, title: String::new() })
    }

    /// Returns how long it is until the next redraw is needed, if no event comes first.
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
    fn fail(&mut self, events: &ActiveEventLoop, error: Error) {
        self.outcome = Err(error);
        events.exit();
    }

    fn request_redraw(&self) {
        self.open.iter().for_each(|open| open.window.request_redraw());
    }
}

impl ApplicationHandler<LoopEvent> for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.waiting.take().map(|(setup, startup)| OpenWindow::new(events, setup, startup, self.waker.clone())) {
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

    fn user_event(&mut self, _events: &ActiveEventLoop, event: LoopEvent) {
        match event {
            LoopEvent::Redraw => self.request_redraw(),
            #[cfg(feature = "cli")]
            LoopEvent::Exit => _events.exit(),
        }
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
                // It is asking about unsaved edits, so it must be visible.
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
        // Taken, because the surface must go while the display is still connected.
        if let Some(mut open) = self.open.take() {
            open.window.set_visible(false);
            let kept = open.explorer.keep_unsaved_edits();
            self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(kept);
        }
    }
}
