//! The host's side of `scenes`.

use std::convert::Infallible;
use std::rc::Rc;

use adit_engine::error::printable;
use adit_engine::scenes::{MAX_SCENES, Scene, Scenes};
use adit_sdk::abi;

use crate::foreign::{refuse, sized, slice, text};
use crate::surface::{Surface, calls};

/// How many lists keep the pictures of their fades.
const REMEMBERED_LISTS: usize = 8;
const LONGEST_NAME: usize = 40;

calls! {
    fn scenes(surface, list: *const *const abi::Scene, count: usize, time: f64, data: abi::Data, draw: abi::DrawScene) {
        // SAFETY: these are the plugin's structs, with their strings.
        let list = unsafe {
            let ours = |&theirs| {
                let abi::Scene { name, name_length, start, fade, .. } = sized(theirs);
                Scene { name: printable(&text(name, name_length), LONGEST_NAME), start, fade }
            };
            slice(list, count).iter().take(MAX_SCENES + 1).map(ours).collect()
        };
        let Ok(()) = surface.context.draw_scenes(&remembered(surface, list), || surface.canvas(), time, |cue| {
            // SAFETY: the plugin gave this pair.
            unsafe { draw(data, cue.index, cue.time, cue.progress()) };
            Ok::<_, Infallible>(())
        });
    }
}

fn remembered(surface: &Surface, list: Vec<Scene>) -> Rc<Scenes> {
    let mut known = surface.scenes.borrow_mut();
    let scenes = match known.iter().position(|scenes| scenes.list == list) {
        Some(index) => known.remove(index),
        None => Scenes::new(list).unwrap_or_else(|why| refuse(why)).into(),
    };
    known.truncate(REMEMBERED_LISTS - 1);
    known.insert(0, scenes.clone());
    scenes
}
