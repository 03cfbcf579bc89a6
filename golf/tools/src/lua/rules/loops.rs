//! One loop in place of two.

use adit_formula::internal::Op;

use super::each;
use crate::lua::{Edit, Kind, Node, Place, Survey, VariableId};

/// Two loops that count from 0, of which one is all of the other's block.
#[derive(Clone, Copy)]
pub(crate) struct Grid<'a> {
    pub whole: Place<'a>,
    pub block: Place<'a>,
    /// The variable of the inner loop, and that of the outer one.
    pub variables: [VariableId; 2],
    pub counts: [i64; 2],
}

/// Its variable, how often it runs, and its block.
fn counting(for_loop: Place<'_>) -> Option<(VariableId, i64, Place<'_>)> {
    const MOST: i64 = 1 << 20;
    let [variables, values, block] = for_loop.parts_of(Kind::For)?;
    let [start, end] = values.parts_of(Kind::List)?;
    let variable = variables.children[0].as_variable()?;
    let survey = for_loop.survey;
    let is_plain =
        start.whole() == Some(0) && survey.only_write(variable).is_some() && survey.could_be_temporary(variable);
    Some((variable, end.whole().filter(|end| is_plain && (0..MOST).contains(end))? + 1, block))
}

impl<'a> Grid<'a> {
    pub fn at(whole: Place<'a>) -> Option<Self> {
        let (outer, rows, outer_block) = counting(whole)?;
        let [inner_loop] = outer_block.parts_of(Kind::Block)?;
        let (inner, columns, block) = counting(inner_loop)?;
        let grid = Self { whole, block, variables: [inner, outer], counts: [columns, rows] };
        (!whole.survey.effects(&block).jumps && !whole.survey.needs_its_locals()).then_some(grid)
    }

    /// `block` is given the variable of the new loop.
    pub fn merged(self, block: impl FnOnce(&Node) -> Node) -> Edit {
        let survey = self.whole.survey;
        let counter = Node::variable(survey.new_variable());
        let mut block = block(&counter);
        let mut globals = Vec::new();
        for (variable, op) in self.variables.into_iter().zip([Op::Rem, Op::FloorDiv]).rev() {
            let value = Node::binary(counter.clone(), op, Node::integer(self.counts[0]));
            let target = Node::variable(variable);
            if block.count_of(&target) > 1 {
                block.children.insert(0, Node::assign(target, value));
                globals.push(variable);
            } else {
                block = block.substituted(&|node| (*node == target).then(|| value.clone()));
            }
        }
        let ends = Node::list([0, self.counts[0] * self.counts[1] - 1].map(Node::integer));
        Edit::replace(self.whole, [Node::new(Kind::For, [Node::list([counter]), ends, block])])
            .making_global(globals)
            .declaring()
    }
}

pub(super) fn merged(survey: &Survey) -> Vec<Edit> {
    each(survey, |place| Grid::at(place).map(|grid| [grid.merged(|_| grid.block.copy())]))
}
