//! Making tables, and reaching into them.

use adit_formula::internal::Op;

use super::code::Code;
use super::layout::{Form, is_append, is_same_place};
use super::statements::Sink;
use super::texts::quoted;
use super::{Emitter, SCRATCH};
use crate::compile::tree::{Kind, Node, Text};

impl Emitter<'_> {
    fn field(&self, name: &Text, form: Form) -> String {
        if form.has_any_text { quoted(format!("${name}").chars()) } else { quoted(self.layout.field(name).chars()) }
    }

    pub(super) fn table(&mut self, node: &Node, names: &[Text]) -> Code {
        let form = self.layout.form(node);
        let (values, entries) = node.children.split_at(names.len());
        let field = |(name, value)| format!("{}:{}", self.field(name, form), self.value(value).item());
        let fields = format!("{{{}}}", names.iter().zip(values).map(field).collect::<Vec<_>>().join(","));
        let list = format!("[{}]", Code::list(entries.iter().map(|entry| self.value(entry))));
        Code::atom(match (names, entries) {
            ([], _) => list,
            (_, []) if !form.is_list => fields,
            (_, []) => format!("Object.assign([],{fields})"),
            _ if values.iter().all(Node::is_literal) => format!("Object.assign({list},{fields})"),
            _ => format!("Object.assign([],{fields},{list})"),
        })
    }

    /// What an `Index` reads, or a `Store` writes.
    pub(super) fn entry(&mut self, access: &Node) -> Code {
        let form = self.layout.form(access);
        let table = self.value(&access.children[0]);
        let key = &access.children[1];
        let shift = if form.is_list { -1.0 } else { 0.0 };
        let key = match &key.kind {
            Kind::Text(name) => self.field(name, form),
            _ if !key.facts.may_be_text() => self.offset(key, shift).text,
            _ if !key.facts.may_be_number() => Code::atom("'$'").infix(Op::Add, self.value(key)).text,
            _ => format!("({0}={1})===+{0}?{0}+ {shift}:'$'+{0}", SCRATCH[0], self.value(key).item()),
        };
        table.then(&format!("[{key}]"))
    }

    pub(super) fn store(&mut self, node: &Node) -> Code {
        let [table, key, value] = &node.children[..] else { return Code::atom("0") };
        if is_append(node) && !self.layout.form(node).may_hold_nil && !self.survey.effects(value).writes_tables {
            return self.value(table).then(&format!(".push({})", self.value(value).item()));
        }
        let is_own = |old: &Node| {
            old.kind == Kind::Index && is_same_place(&old.children[0], table) && is_same_place(&old.children[1], key)
        };
        let is_update = value.children.first().is_some_and(is_own);
        let target = self.entry(node).text;
        self.assignment(&target, value, is_update)
    }

    pub(super) fn length(&mut self, node: &Node) -> Code {
        let operand = self.value(&node.children[0]);
        if !self.layout.form(node).may_hold_nil {
            return operand.then(".length");
        }
        let list =
            if node.children[0].facts.may_be_text() { Code::atom(format!("[...{}]", operand.item())) } else { operand };
        list.then(".findLastIndex(e=>e!=null)").infix(Op::Add, Code::atom("1"))
    }

    pub(super) fn each(&mut self, node: &Node) -> String {
        let (&Kind::Each { is_list, key, value }, [table, body]) = (&node.kind, &node.children[..]) else {
            return String::new();
        };
        let form = self.layout.form(node);
        let [key_name, value_name] = [key, value].map(|it| self.names.name(it).to_string());
        let is_key_read = self.survey.usage(key).reads > 0;
        let has_locals = [key, value].iter().any(|it| self.names.local.contains(it));
        let is_dense = !form.may_hold_nil
            && !form.may_have_holes
            && !self.survey.effects(body).writes.iter().any(|&it| table.mentions(it));
        let keyword = if has_locals { "let " } else { "" };
        let list = self.value(table);
        let body = self.body(body, Sink::Nothing);
        if is_list && is_dense && !is_key_read {
            return format!("for({keyword}{value_name} of {}){{{body}}}", list.item());
        }
        let declared = if has_locals { format!("let {value_name};") } else { String::new() };
        if is_list {
            let next = list.then(&format!("[{key_name}++]")).stored_in(&value_name).text;
            let start = if has_locals { format!("let {value_name},{key_name}=0") } else { format!("{key_name}=0") };
            return format!("for({start};({next})!=null;){{{body}}}");
        }
        let as_number = format!("+{key_name}{}", if form.is_list { "+1" } else { "" });
        let decoded = if is_key_read {
            format!("{key_name}={key_name}<'%'?{key_name}.slice(1):{as_number};")
        } else {
            String::new()
        };
        let next = list.clone().then(&format!("[{key_name}]")).stored_in(&value_name).text;
        format!("for({keyword}{key_name} in {}){{{declared}if(({next})!=null){{{decoded}{body}}}}}", list.text)
    }
}
