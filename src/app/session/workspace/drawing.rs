//! Shows a world's canvas, and everything that is drawn over it.

use egui::Ui;

use super::Workspace;
use crate::app::canvas::pointed_object::PointingContext;
use crate::app::canvas::{Tracking, edge_arrows};
use crate::app::editing::{EditContext, state_list};
use crate::app::session::environment::Environment;
use crate::app::session::settings::Settings;
use crate::app::widgets::legend::Legend;
use crate::document::Status;
use crate::world::{Spec, Topology};

/// How a canvas behaves during one frame: which input it takes, and what is drawn over it.
#[derive(Clone, Copy)]
pub(crate) struct CanvasRole {
    /// Whether this is the current tab's canvas. The other half of a split view only shows its world.
    pub(crate) is_current: bool,
    /// Whether clicks reach the canvas. They do not while a menu or a dialog is open.
    pub(crate) takes_clicks: bool,
    /// Whether keys reach the canvas. They do not while a menu, a dialog or a text field has them.
    pub(crate) takes_keys: bool,
    pub(crate) shows_interface: bool,
    /// The height in points that a caption covers at the top of the canvas.
    pub(crate) caption_height: f32,
}

impl Workspace {
    /// Shows the canvas in all the space that `ui` has left, with its labels, selection, list of states and minimap.
    pub(crate) fn show_canvas(&mut self, ui: &mut Ui, status: &Status, settings: &Settings, role: CanvasRole) {
        let (frame, Spec { rule, topology }) = (&status.frame, status.frame.config.spec);
        let (subject, whole) = (self.area_to_fit(frame), self.whole_area(frame));
        if std::mem::replace(&mut self.shown_run, frame.run) != frame.run
            && let Tracking::Ship { generation, .. } | Tracking::Typed { generation, .. } = &mut self.canvas.tracking
        {
            // The generation has been set, so its change is not time in which the camera should have travelled.
            generation.clone_from(&frame.generation);
        }
        self.keep_script_time(ui, status);
        self.canvas.show(ui, frame, &subject, role.takes_keys && role.is_current);
        let palette = self.palette(settings);
        self.request_cell_ages(status, settings, &palette);
        let Self { canvas, editor, pointer, playback, .. } = self;
        let mut context = EditContext { editor, canvas, playback, topology, brush: settings.brush };
        if role.is_current {
            pointer.follow(ui, &mut context, role.takes_clicks);
        }
        if let Topology::Glued(glued) = topology {
            edge_arrows::show(ui, context.canvas, glued);
        }
        self.show_annotations(ui, frame, settings, &palette);
        let Self { canvas, editor, pointer, playback, overlay, minimap, .. } = self;
        let context = EditContext { editor, canvas, playback, topology, brush: settings.brush };
        overlay.show(ui, &context, pointer, &palette, rule);
        let has_extras = role.is_current && role.shows_interface;
        if has_extras {
            state_list::show(
                ui,
                canvas.area.with_min_y(canvas.area.top() + role.caption_height),
                editor,
                rule,
                settings,
                &palette,
            );
        }
        if has_extras && settings.legend {
            let legend = Legend::of(status, settings, palette, canvas);
            legend.show_over(ui, canvas.area.with_min_y(canvas.area.top() + role.caption_height));
        }
        minimap.show(ui, canvas, whole.filter(|_| has_extras && settings.minimap && canvas.has_camera()), status);
    }

    /// Shows the name of the object that the pointer rests on.
    pub(crate) fn name_pointed_object(
        &mut self,
        ui: &Ui,
        status: &Status,
        environment: &Environment,
        role: CanvasRole,
    ) {
        let Self { canvas, editor, playback, pointed, pointer, .. } = self;
        let (settings, is_shown) = (&environment.settings, role.is_current && role.shows_interface);
        let is_idle = role.takes_clicks && !editor.is_placing() && !ui.input(|input| input.pointer.any_down());
        let (names_objects, is_covered) = (is_shown && is_idle && settings.object_names, !role.takes_clicks);
        let menu = pointer.menu.map(|menu| menu.position);
        pointed.show(ui, &PointingContext { canvas, playback, status, environment, names_objects, is_covered, menu });
    }
}
