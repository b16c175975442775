//! The steps of the tour: what each says, the world that it shows, and what it invites the user to do.

use super::hints::{Hint, ZOOM_IN};
use super::soups::huge_soup;
use crate::app::actions::table::Action;
use crate::app::canvas::Tracking;
use crate::app::editing::Tool;
use crate::app::files::soup_recipe::SoupRecipe;
use crate::app::files::source::WorldSource;
use crate::app::session::workspace::Workspace;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::Status;
use crate::edit::Ink;
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::format::library;
use crate::view::Camera;
use crate::world::World;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TourStep {
    Rules,
    Glider,
    Gun,
    Walls,
    Soup,
    Flight,
}

/// What the card says in one of the steps before the flight.
pub(super) struct Lesson {
    pub(super) text: &'static str,
    pub(super) invitation: Hint,
    /// The text that replaces the invitation once the user has taken it up.
    pub(super) afterword: Hint,
    /// The actions that the card has buttons for, each with the button's words.
    pub(super) buttons: &'static [(Action, &'static str)],
}

/// How a step's world is first shown.
#[derive(Default)]
pub(super) struct Staging {
    /// The cells to fill the canvas with, or `None` to fit the whole world.
    pub(super) area: Option<Rect>,
    /// The generations a second.
    pub(super) rate: f64,
    pub(super) runs: bool,
    pub(super) tool: Tool,
}

/// Six cells among which every fate occurs. They shrink to a block in four generations, and so stay in view.
const FIRST_CELLS: [(i64, i64); 6] = [(0, 0), (2, 0), (0, 1), (1, 1), (2, 2), (3, 2)];

impl TourStep {
    pub(super) const ALL: [Self; 6] = [Self::Rules, Self::Glider, Self::Gun, Self::Walls, Self::Soup, Self::Flight];

    pub(super) fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }

    pub(super) fn previous(self) -> Option<Self> {
        Self::ALL[..self as usize].last().copied()
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Rules => "The rules",
            Self::Glider => "A glider",
            Self::Gun => "A gun",
            Self::Walls => "Walls",
            Self::Soup => "A huge soup",
            Self::Flight => "From one cell to a whole",
        }
    }

    /// The step's lesson. The flight has none, because its text changes as it goes.
    pub(super) fn lesson(self) -> Option<Lesson> {
        Some(match self {
            Self::Rules => Lesson {
                text: "Each number counts the live cells among the eight around it.",
                invitation: Hint {
                    mouse: "Click Step to make the next generation.",
                    finger: "Tap Step to make the next generation.",
                },
                afterword: Hint {
                    mouse: "That is the whole game. Step again, or click cells to flip them.",
                    finger: "That is the whole game. Step again, or tap cells to flip them.",
                },
                buttons: &[(Action::Step, "Step")],
            },
            Self::Glider => Lesson {
                text: "No cell ever moves, yet this shape does. Every four generations, births and deaths rebuild it \
                       one cell further on.",
                invitation: Hint {
                    mouse: "It never stops. Drag with the mouse to keep up.",
                    finger: "It never stops. Drag with a finger to keep up.",
                },
                afterword: Hint {
                    mouse: "This world has no edges, so you can drag as far as you like.",
                    finger: "This world has no edges, so you can drag as far as you like.",
                },
                buttons: &[(Action::Follow, "Follow it")],
            },
            Self::Gun => Lesson {
                text: "Bill Gosper's gun makes a new glider every 30 generations, for ever. Streams of gliders are \
                       the wires of the machines that people build in Life.",
                invitation: Hint {
                    mouse: "Turn the mouse wheel to zoom out and see the stream.",
                    finger: "Pinch with two fingers to zoom out and see the stream.",
                },
                afterword: Hint {
                    mouse: "Now go faster. Or zoom in and click a cell of the gun to break it.",
                    finger: "Now go faster. Or zoom in and tap a cell of the gun to break it.",
                },
                buttons: &[(Action::ZoomOut, "Zoom out"), (Action::Faster, "Faster")],
            },
            Self::Walls => Lesson {
                text: "A wall is made of obstacles: cells that never change, and where nothing can be born. This one \
                       swallows every glider.",
                invitation: Hint {
                    mouse: "Drag with the mouse to draw a wall of your own across the gliders' path.",
                    finger: "Drag a finger to draw a wall of your own across the gliders' path.",
                },
                afterword: Hint {
                    mouse: "Some crashes leave debris, and some wreck the gun. The bricks at the left are this tool.",
                    finger: "Some crashes leave debris, and some wreck the gun. The bricks at the left are this tool.",
                },
                buttons: &[],
            },
            Self::Soup => Lesson {
                text: "A soup starts at random, and burns for thousands of generations until only still and blinking \
                       ash is left.",
                invitation: ZOOM_IN,
                afterword: Hint {
                    mouse: "The same rules are at work everywhere. Show it all, and hurry to see it burn out.",
                    finger: "The same rules are at work everywhere. Show it all, and hurry to see it burn out.",
                },
                buttons: &[(Action::NextActive, "Dive in"), (Action::Fit, "Show all"), (Action::Hyperspeed, "Hurry")],
            },
            Self::Flight => return None,
        })
    }

    /// Makes the step's world. The flight's is a lone cell, which is shown until the user chooses a construction.
    pub(super) fn source(self, setup: &Setup) -> Result<WorldSource> {
        let world = match self {
            Self::Rules => World::default().with_cells(FIRST_CELLS)?,
            Self::Glider => built_in("glider")?,
            Self::Gun => built_in("gosper-glider-gun")?,
            Self::Walls => built_in("shooting-range")?,
            Self::Soup => return Ok(WorldSource::Soup(SoupRecipe { seed: 1, ..huge_soup(setup) })),
            Self::Flight => World::default().with_cells([(0, 0)])?,
        };
        Ok(on_hashlife(world))
    }

    pub(super) fn staging(self) -> Staging {
        let area = |x: i32, y: i32, width: u32, height: u32| Some(Rect::new(Point::new(x, y), width, height));
        let running = |area, rate| Staging { area, rate, runs: true, ..Staging::default() };
        match self {
            Self::Rules => Staging { area: area(-1, -1, 6, 5), rate: 1.0, ..Staging::default() },
            Self::Glider => running(area(-3, -3, 19, 19), 4.0),
            Self::Gun => running(area(-2, -6, 46, 38), 30.0),
            Self::Walls => Staging { tool: Tool::Paint(Ink::Obstacle), ..running(area(-1, -6, 53, 43), 30.0) },
            Self::Soup => running(None, 60.0),
            Self::Flight => Staging { area: area(-2, -2, 5, 5), rate: 1.0, ..Staging::default() },
        }
    }

    /// Whether the user has done what the step invites them to. `first_view` is the view that the step opened on.
    pub(super) fn is_taken_up(self, workspace: &Workspace, status: &Status, first_view: &Camera) -> bool {
        const VISIBLE_CELL: f64 = 1.0;
        const CLEAR_ZOOM: f64 = 0.7;
        let canvas = &workspace.canvas;
        match self {
            Self::Rules => status.frame.generation > status.span.start,
            Self::Glider => canvas.camera != *first_view || matches!(canvas.tracking, Tracking::Ship { .. }),
            Self::Gun => canvas.camera.scale() > first_view.scale() + CLEAR_ZOOM,
            Self::Walls => status.has_edited_cells,
            Self::Soup => {
                canvas.points_per_cell() >= VISIBLE_CELL && canvas.camera.scale() < first_view.scale() - CLEAR_ZOOM
            }
            Self::Flight => false,
        }
    }
}

fn built_in(name: &str) -> Result<World> {
    library::find(name).expect("the tour names only built-in patterns").world()
}

/// The source of a world that runs on Hashlife, whichever engine the user named at the start.
pub(super) fn on_hashlife(world: World) -> WorldSource {
    WorldSource::InMemory { world: Box::new(world), name: String::new(), engine: EngineKind::Hashlife }
}
