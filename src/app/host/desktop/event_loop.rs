//! The desktop's event loop, which decides when the window is drawn.

use std::time::Duration;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::open_window::{LoopEvent, MakeStartup, OpenWindow, window_failed};
use crate::app::session::startup::{Demonstration, Startup};
use crate::engine::{Options, Setup};
use crate::error::{Error, Result};
use crate::platform::Instant;
use crate::world::World;

/// A redraw that is this late means that the window is hidden, which some systems do not report. The work that cannot
/// wait, such as recovery copies, is then done without a frame, and repeated at this interval.
const OVERDUE: Duration = Duration::from_millis(500);

/// Opens the window on a world, or on the demonstration if `world` is `None`, and returns when the window is closed.
/// This is the entry point for a build without the command line.
pub fn show(world: Option<World>, options: &Options) -> Result<()> {
    let mut setup = Setup::new(options);
    setup.budget = setup.budget.with_ledger();
    Launcher::new()?.run(setup, |demonstration| {
        let is_demonstration = world.is_none();
        let world = world.map_or_else(|| demonstration.world(0), Ok)?;
        let title = world.metadata().name.clone().unwrap_or_else(|| "Untitled".into());
        Ok(Startup::of(world, title, is_demonstration))
    })
}

/// A connection to the display, with no window on it yet.
pub(crate) struct Launcher(EventLoop<LoopEvent>);

impl Launcher {
    pub(crate) fn new() -> Result<Self> {
        let mut builder = EventLoop::with_user_event();
        // macOS's default menu is turned off, because its Quit entry would take Cmd+Q and end the program without
        // asking about unsaved edits.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
        builder.build().map(Self).map_err(|_| Error::unsupported("there is no display to open a window on"))
    }

    /// Returns a function that closes the window from any thread. It asks no question, and leaves unsaved edits in a
    /// recovery copy.
    #[cfg(feature = "cli")]
    pub(crate) fn closer(&self) -> impl Fn() + Send + 'static {
        let proxy = self.0.create_proxy();
        move || proxy.send_event(LoopEvent::Exit).unwrap_or_default()
    }

    /// Shows the window until it is closed.
    pub(crate) fn run(self, setup: Setup, startup: impl FnOnce(&Demonstration) -> Result<Startup>) -> Result<()> {
        let mut handler = EventHandler {
            waiting: Some((setup, Box::new(startup))),
            proxy: self.0.create_proxy(),
            open: None,
            outcome: Ok(()),
            is_covered: false,
            next_redraw: None,
            overdue_at: None,
        };
        self.0.run_app(&mut handler).map_err(window_failed)?;
        #[cfg(windows)]
        if let Err(error) = &handler.outcome {
            crate::platform::console::tell_if_closed(&crate::app::session::wording::of_error(error));
        }
        handler.outcome
    }
}

/// Receives winit's events, and opens and redraws the window.
struct EventHandler<'a> {
    /// The arguments for opening the window, which winit allows only once the loop is running.
    waiting: Option<(Setup, MakeStartup<'a>)>,
    proxy: EventLoopProxy<LoopEvent>,
    open: Option<OpenWindow>,
    outcome: Result<()>,
    is_covered: bool,
    /// The time at which the explorer wants another frame, if no event comes first.
    next_redraw: Option<Instant>,
    /// The time at which a requested redraw counts as overdue, or `None` if no redraw is requested.
    overdue_at: Option<Instant>,
}

impl EventHandler<'_> {
    fn fail(&mut self, events: &ActiveEventLoop, error: Error) {
        self.outcome = Err(error);
        events.exit();
    }

    fn request_redraw(&mut self) {
        self.overdue_at.get_or_insert_with(|| Instant::now() + OVERDUE);
        self.open.iter().filter(|_| !self.is_covered).for_each(|open| open.window.request_redraw());
    }

    fn redraw(&mut self, events: &ActiveEventLoop) {
        let has_area = |open: &&mut OpenWindow| !<[u32; 2]>::from(open.window.inner_size()).contains(&0);
        let Some(open) = self.open.as_mut().filter(has_area) else { return };
        self.overdue_at = None;
        match open.redraw() {
            Ok(delay) => self.next_redraw = Instant::now().checked_add(delay),
            Err(error) => self.fail(events, error),
        }
    }
}

impl ApplicationHandler<LoopEvent> for EventHandler<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.waiting.take().map(|(setup, startup)| OpenWindow::new(events, setup, startup, self.proxy.clone())) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => self.fail(events, error),
            None => {}
        }
        self.request_redraw();
    }

    fn user_event(&mut self, _events: &ActiveEventLoop, event: LoopEvent) {
        match event {
            LoopEvent::Redraw => {}
            LoopEvent::ScreenReader(event) => self.open.as_mut().map_or((), |open| open.serve_screen_reader(event)),
            #[cfg(feature = "cli")]
            LoopEvent::Exit => _events.exit(),
        }
        self.request_redraw();
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        // Windows does not tell winit of a shutdown, so the recovery copies are made as soon as the user leaves the
        // window.
        if matches!(event, WindowEvent::Focused(false) | WindowEvent::CursorLeft { .. }) {
            open.explorer.hurry_recovery_copies();
        }
        match event {
            WindowEvent::Destroyed => return events.exit(),
            WindowEvent::RedrawRequested => return self.redraw(events),
            WindowEvent::CloseRequested => {
                open.explorer.quit();
                // The explorer may be asking about unsaved edits, so the window must be visible.
                open.window.set_minimized(false);
            }
            WindowEvent::Occluded(is_covered) => self.is_covered = is_covered,
            event if !open.input.on_window_event(&open.window, &event).repaint => return,
            _ => {}
        }
        self.request_redraw();
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let now = Instant::now();
        if self.next_redraw.take_if(|due| *due <= now).is_some() {
            self.request_redraw();
        }
        let Some(open) = &mut self.open else { return };
        if let Some(overdue_at) = self.overdue_at.as_mut().filter(|time| **time <= now) {
            open.poll_while_hidden();
            *overdue_at = now + OVERDUE;
        }
        if open.explorer.wants_to_quit() {
            events.exit();
        }
        let wakes_at = self.next_redraw.into_iter().chain(self.overdue_at).min();
        events.set_control_flow(wakes_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// Writes all unsaved work before the loop ends. After a quit from the macOS Dock, the process ends as soon as this
    /// returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The window is taken and dropped here, because its surface must go while the display is still connected.
        if let Some(mut open) = self.open.take() {
            open.window.set_visible(false);
            let kept = open.explorer.keep_unsaved_work();
            self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(kept);
        }
    }
}
