//! What happens between two places of a block, and so whether a value may move from one to the other.

use crate::lua::effects::Effects;
use crate::lua::{Kind, Place};

#[derive(Default)]
pub(super) struct Way {
    pub effects: Effects,
    /// Whether the end may be reached again and again, or not at all.
    pub is_repeated: bool,
    pub is_conditional: bool,
}

impl Way {
    /// From just before the statement with this index in the block. Nothing, if it leads into a function.
    pub fn to(end: Place, block: Place, index: usize) -> Option<Self> {
        let survey = end.survey;
        let mut way = Self::default();
        let mut place = end;
        (block.holds(end) && !survey.has_goto).then_some(())?;
        while let Some(parent) = place.parent().filter(|_| place != block) {
            let passed = match parent.kind {
                Kind::Function | Kind::Loaded => return None,
                _ if parent == block => parent.children.get(index..place.index())?,
                _ if place.is_repeated() => std::slice::from_ref(parent.node()),
                _ => &parent.children[..place.index()],
            };
            passed.iter().for_each(|node| way.effects.add(&survey.effects(node)));
            // An operator reads a local only after it has both operands.
            if let (Kind::Binary(_) | Kind::Index, [_, later], 0) = (&parent.kind, &parent.children[..], place.index())
            {
                way.effects.add(&survey.effects(later));
            }
            way.is_repeated |= place.is_repeated();
            way.is_conditional |= place.is_conditional();
            place = parent;
        }
        way.is_conditional |= way.effects.jumps;
        Some(way)
    }
}
