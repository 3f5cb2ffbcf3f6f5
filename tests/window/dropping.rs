//! Plays the desktop's part: a file manager's in XDND, X11's protocol for drag and drop, and a window manager's.

use crate::{common::TestDir, viewer::Viewer};
use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::{Event, xproto::*},
    wrapper::ConnectionExt as _,
};

/// Asks the window to close, as a window manager's close button does.
pub fn press_close_button(viewer: &mut Viewer) {
    let (server, _) = x11rb::connect(Some(&viewer.screen.display)).unwrap();
    let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (window, request) = (viewer.window.parse().unwrap(), [atom("WM_DELETE_WINDOW"), CURRENT_TIME, 0, 0, 0]);
    let event = ClientMessageEvent::new(32, window, atom("WM_PROTOCOLS"), request);
    server.send_event(false, window, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    viewer.rest();
}

pub fn drop_files(viewer: &mut Viewer, names: &[&str]) {
    let (server, screen) = x11rb::connect(Some(&viewer.screen.display)).unwrap();
    let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (source, target) = (server.generate_id().unwrap(), viewer.window.parse().unwrap());
    let root = server.setup().roots[screen].root;
    server.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default()).unwrap();
    server.set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME).unwrap();
    let tell = |message: &str, [a, b, c, d]: [u32; 4]| {
        let event = ClientMessageEvent::new(32, target, atom(message), [source, a, b, c, d]);
        server.send_event(false, target, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    };
    tell("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]);
    tell("XdndPosition", [0, 50 << 16 | 50, CURRENT_TIME, atom("XdndActionCopy")]);

    let SelectionRequestEvent { time, requestor, selection, target: kind, property, .. } =
        viewer.until("it ask for the file's name", |_| match server.poll_for_event().unwrap()? {
            Event::SelectionRequest(request) => Some(request),
            _ => None,
        });
    let lines = names.iter().map(|name| format!("file://{}\r\n", viewer.dir.path(name).display()));
    let address = lines.collect::<Vec<_>>().concat().replace(' ', "%20");
    server.change_property8(PropMode::REPLACE, requestor, property, kind, address.as_bytes()).unwrap();
    let response_type = SELECTION_NOTIFY_EVENT;
    let answer =
        SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target: kind, property };
    server.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap();
    tell("XdndDrop", [0, CURRENT_TIME, 0, 0]);
    // The source must outlive the viewer's reply to it.
    viewer.rest();
}

#[test]
fn a_dropped_model_and_a_dropped_environment_open() {
    let dir = TestDir::new().with("lopsided.glb", "stone.glb").with("lobes.exr", "lobes.exr");
    dir.write("Mein Stein.GLB", dir.read("stone.glb"));
    let mut viewer = Viewer::start(dir, "round");
    drop_files(&mut viewer, &["Mein Stein.GLB"]);
    drop_files(&mut viewer, &["lobes.exr"]);
    viewer.expect("stone.glb --env lobes.exr");
}
