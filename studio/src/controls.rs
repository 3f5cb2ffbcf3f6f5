//! The controls that egui has drawn, as a list from which the page makes elements for screen readers and keyboards.

use egui::{
    Order, Rect,
    accesskit::{Live, Node, NodeId, Role, Toggled, TreeUpdate},
};
use serde::Serialize;
use std::collections::HashMap;

#[derive(Default, PartialEq, Serialize)]
pub struct Controls {
    /// In reading order.
    list: Vec<Control>,
    focus: String,
    /// The text that is to be spoken when it appears.
    messages: Vec<String>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Control {
    /// Text, since JavaScript's numbers have too few bits.
    id: String,
    role: &'static str,
    name: String,
    value: Option<String>,
    is_on: Option<bool>,
    is_disabled: bool,
    /// The left, top, width and height of the part that can be seen.
    place: [f32; 4],
}

fn aria_role(role: Role) -> Option<&'static str> {
    Some(match role {
        Role::Button | Role::DisclosureTriangle | Role::ColorWell | Role::MenuItem | Role::ListBoxOption => "button",
        Role::CheckBox => "checkbox",
        Role::RadioButton => "radio",
        Role::ComboBox => "combobox",
        Role::Slider => "slider",
        Role::SpinButton => "spinbutton",
        Role::TextInput => "textbox",
        Role::ProgressIndicator => "progressbar",
        Role::Image => "img",
        Role::Label => "paragraph",
        _ => return None,
    })
}

impl Controls {
    pub fn of(context: &egui::Context, tree: &TreeUpdate) -> Self {
        let nodes: HashMap<NodeId, &Node> = tree.nodes.iter().map(|(id, node)| (*id, node)).collect();
        let (places, mut controls) = (places(context), Self { focus: tree.focus.0.to_string(), ..Self::default() });
        let (mut stack, mut last_label) = (vec![egui::accesskit_root_id().accesskit_id()], "");
        while let Some(id) = stack.pop() {
            let Some(node) = nodes.get(&id) else { continue };
            stack.extend(node.children().iter().rev());
            controls.messages.extend(node.value().filter(|_| node.live() == Some(Live::Polite)).map(String::from));
            let (Some(role), Some(place)) = (aria_role(node.role()), places.get(&id)) else { continue };
            if node.role() == Role::Label {
                last_label = node.value().unwrap_or_default();
            }
            // A field or a list goes by the label before it, which is its row's.
            let name = node.label().filter(|label| !label.is_empty()).unwrap_or(last_label);
            controls.list.extend((!name.is_empty()).then(|| Control {
                id: id.0.to_string(),
                role,
                name: name.into(),
                value: node.value().map(String::from).or(node.numeric_value().map(|number| number.to_string())),
                is_on: node.toggled().map(|toggled| toggled == Toggled::True),
                is_disabled: node.is_disabled(),
                place: [place.left(), place.top(), place.width(), place.height()],
            }));
        }
        controls
    }
}

/// Where each widget can be seen, other than those behind a prompt. One that is scrolled away or covered has no size.
fn places(context: &egui::Context) -> HashMap<NodeId, Rect> {
    let widgets: Vec<_> =
        context.viewport(|root| root.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets.to_vec()).collect());
    let is_list_open = context.any_popup_open();
    let usable = widgets.iter().filter(|widget| context.memory(|memory| memory.allows_interaction(widget.layer_id)));
    let place = |widget: &egui::WidgetRect| {
        let is_covered = is_list_open && widget.layer_id.order == Order::Background;
        let is_seen = widget.interact_rect.is_positive() && widget.interact_rect.is_finite() && !is_covered;
        (widget.id.accesskit_id(), if is_seen { widget.interact_rect } else { Rect::ZERO })
    };
    usable.map(place).collect()
}
