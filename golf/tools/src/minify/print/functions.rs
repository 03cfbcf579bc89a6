//! Functions and classes.

use super::Printer;
use super::layout::{Form, Level, Opening, Piece};
use crate::minify::syntax::{Flavor, Kind, Node};

/// What stands before `function`, and after it.
fn marks(function: &Node) -> [Piece; 2] {
    let flavor = if let Kind::Function(flavor) = function.kind { flavor } else { Flavor::default() };
    [if flavor.is_async { "async" } else { "" }.into(), if flavor.is_generator { "*" } else { "" }.into()]
}

impl Printer<'_> {
    /// A function with its keyword, or a class.
    pub(super) fn definition(&mut self, node: &Node) -> Piece {
        let name = self.any(&node.children[0]);
        if node.is_function() {
            let [before, after] = marks(node);
            let rest = self.parameters_and_body(node);
            return self.row([before, "function".into(), after, name, rest]);
        }
        let mut pieces = vec!["class".into(), name];
        if !node.children[1].is_absent() {
            pieces.extend(["extends".into(), self.operand(&node.children[1], Level::Open)]);
        }
        pieces.push("{".into());
        for member in &node.children[2..] {
            match (&member.kind, &member.children[..]) {
                (Kind::StaticBlock, [block]) => pieces.extend(["static".into(), self.braced(block)]),
                (Kind::Field { is_static }, [key, value]) => pieces.extend([
                    if *is_static { "static" } else { "" }.into(),
                    self.key(key),
                    if value.is_absent() { "" } else { "=" }.into(),
                    self.item(value),
                    Piece::End,
                ]),
                _ => pieces.push(self.any(member)),
            }
        }
        pieces.push("}".into());
        self.row(pieces)
    }

    fn parameters_and_body(&mut self, function: &Node) -> Piece {
        let pieces =
            ["(".into(), self.items(&function.children[1].children), ")".into(), self.braced(&function.children[2])];
        self.row(pieces)
    }

    pub(super) fn method(&mut self, words: &str, key: &Node, function: &Node) -> Form {
        let [before, after] = marks(function);
        Form::whole([words.into(), before, after, self.key(key), self.parameters_and_body(function)])
    }

    pub(super) fn arrow(&mut self, arrow: &Node) -> Form {
        let parameters = &arrow.children[1].children;
        let list = self.items(parameters);
        let mut heads = vec![Form::whole(["(".into(), list.clone(), ")".into()]).styled("(a)=>")];
        if matches!(&parameters[..], [only] if only.variable().is_some()) {
            heads.insert(0, Form::whole([list]).styled("a=>"));
        }
        let body = match &arrow.children[2].children[..] {
            [only] if only.kind == Kind::Return && !only.children[0].is_absent() => {
                let value = Form::whole([Piece::Guard(Opening::Brace), self.item(&only.children[0])]).styled("=>a");
                let block = Form::whole([self.braced(&arrow.children[2])]).styled("=>{return a}");
                self.choice([value, block])
            }
            _ => self.braced(&arrow.children[2]),
        };
        let [before, _] = marks(arrow);
        Form::new(Level::Assignment, [before, self.choice(heads), "=>".into(), body])
    }
}
