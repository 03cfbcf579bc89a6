//! Expressions, other than operators and functions.

use super::layout::{Form, Level, Opening, Piece};
use super::{Printer, literals};
use crate::minify::syntax::{Kind, Node};

/// After `new`, a call in it would take the arguments.
fn has_call_on_left(node: &Node) -> bool {
    match node.kind {
        Kind::Member { .. } | Kind::Index { .. } | Kind::Tagged => has_call_on_left(&node.children[0]),
        _ => matches!(node.kind, Kind::Call { .. }),
    }
}

impl Printer<'_> {
    pub(super) fn forms(&mut self, node: &Node) -> Vec<Form> {
        let word = |word: &str| Form::whole([word.into()]);
        let chain = |is_optional: bool| Piece::from(if is_optional { "?." } else { "" });
        vec![match (&node.kind, &node.children[..]) {
            (Kind::Number(number), _) => return literals::number(*number),
            (Kind::Text(text), _) => return literals::text(text),
            (Kind::Boolean(truth), _) => {
                let short = Form::new(Level::Unary, [if *truth { "!0" } else { "!1" }.into()]);
                return vec![short.styled("!0"), word(&truth.to_string()).styled("true")];
            }
            (Kind::Binary(operator) | Kind::Logical(operator), [left, right]) => {
                return self.binary(operator, left, right);
            }
            (&Kind::Update { operator, is_prefix, is_unused }, [target]) => {
                return self.update(operator, is_prefix, is_unused, target);
            }
            (Kind::Conditional, [test, yes, no]) => return self.conditional([test, yes, no]),
            (Kind::New, [class, arguments @ ..]) => return self.construction(class, arguments),
            (Kind::Name(variable), _) => Form::whole([Piece::Name(*variable)]),
            (Kind::Null, _) => word("null"),
            (Kind::This, _) => word("this"),
            (Kind::Meta(text), _) => word(text),
            (Kind::Verbatim(text), _) => word(text),
            (Kind::Undefined, _) => Form::new(Level::Unary, ["void 0".into()]),
            (Kind::Template(texts), parts) => self.template(texts, parts),
            (Kind::Tagged, [tag, template]) => Form::whole([self.owner(tag), self.any(template)]),
            (Kind::Array, items) => {
                let last_hole = if items.last().is_some_and(Node::is_absent) { "," } else { "" };
                Form::whole(["[".into(), self.items(items), last_hole.into(), "]".into()])
            }
            (Kind::Object, members) => Form { opening: Opening::Brace, ..Form::whole([self.object(members)]) },
            (Kind::Spread, [value]) => Form::whole(["...".into(), self.item(value)]),
            (Kind::Defaulted, [target, value]) => Form::whole([self.any(target), "=".into(), self.item(value)]),
            (Kind::Property, [key, value]) => Form::whole([self.property_key(key, value), self.item(value)]),
            (Kind::Method(words), [key, function]) => self.method(words, key, function),
            (Kind::Unary(operator), [operand]) => {
                Form::new(Level::Unary, [(*operator).into(), self.operand(operand, Level::Unary)])
            }
            (Kind::Assign(operator), [target, value]) => self.assignment(operator, target, value),
            (Kind::Sequence, items) => Form::new(Level::Sequence, [self.items(items)]),
            (Kind::Yield(word), [value]) => Form::new(Level::Assignment, [(*word).into(), self.item(value)]),
            (Kind::Call { is_optional }, [callee, arguments @ ..]) => {
                Form::whole([self.owner(callee), chain(*is_optional), "(".into(), self.items(arguments), ")".into()])
            }
            (Kind::Member { name, is_optional }, [owner]) => {
                Form::whole([self.owner(owner), if *is_optional { "?." } else { "." }.into(), (**name).into()])
            }
            (Kind::Index { is_optional }, [owner, key]) => {
                Form::whole([self.owner(owner), chain(*is_optional), "[".into(), self.any(key), "]".into()])
            }
            (Kind::Chain, [inner]) => Form::new(Level::Open, [self.any(inner)]),
            (Kind::Function(flavor), _) if flavor.is_arrow => self.arrow(node),
            (Kind::Function(_) | Kind::Class, _) => {
                Form { opening: Opening::Keyword, ..Form::whole([self.definition(node)]) }
            }
            _ => Form::whole([]),
        }]
    }

    fn owner(&mut self, node: &Node) -> Piece {
        self.operand(node, Level::Primary)
    }

    fn construction(&mut self, class: &Node, arguments: &[Node]) -> Vec<Form> {
        let class = match has_call_on_left(class) {
            true => {
                let inner = self.any(class);
                self.row(["(".into(), inner, ")".into()])
            }
            false => self.owner(class),
        };
        let full = Form::whole(["new".into(), class.clone(), "(".into(), self.items(arguments), ")".into()]);
        match arguments {
            [] => vec![Form::new(Level::Open, ["new".into(), class]).styled("new A"), full.styled("new A()")],
            _ => vec![full],
        }
    }

    fn template(&mut self, texts: &[String], parts: &[Node]) -> Form {
        let mut pieces = Vec::new();
        for (place, text) in texts.iter().enumerate() {
            let start = if place == 0 { "`" } else { "}" };
            let end = if place == parts.len() { "`" } else { "${" };
            pieces.push(format!("{start}{text}{end}").as_str().into());
            pieces.extend(parts.get(place).map(|part| self.any(part)));
        }
        Form::whole(pieces)
    }

    pub(super) fn object(&mut self, members: &[Node]) -> Piece {
        let members = self.items(members);
        self.row(["{".into(), members, "}".into()])
    }

    pub(super) fn key(&mut self, key: &Node) -> Piece {
        let is_index = |text: &str| text.parse::<u32>().is_ok_and(|index| index.to_string() == text);
        match &key.kind {
            Kind::Text(text) if literals::is_word(text) || is_index(text) => (**text).into(),
            Kind::Text(text) => literals::quoted(text, '"').as_str().into(),
            Kind::Computed => {
                let inner = self.item(&key.children[0]);
                self.row(["[".into(), inner, "]".into()])
            }
            _ => self.any(key),
        }
    }

    fn property_key(&mut self, key: &Node, value: &Node) -> Piece {
        let target = if value.kind == Kind::Defaulted { &value.children[0] } else { value };
        match (&key.kind, target.variable()) {
            (Kind::Text(text), Some(variable)) if literals::is_word(text) && &**text != "__proto__" => {
                Piece::Key(format!("{text}:").into(), variable)
            }
            _ => {
                let key = self.key(key);
                self.row([key, ":".into()])
            }
        }
    }
}
