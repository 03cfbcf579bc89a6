//! What the shrinker calls exact, and all that the packer does, against QuickJS on generated programs.

use std::cell::RefCell;
use std::collections::BTreeMap;

use adit_golf::internal::{Compressor, Diff, Program, exact_steps, unpack};
use proptest::prelude::*;

use crate::generated::{NAMES_AND_SCOPES, as_a_dweet, as_an_entry, is_valid, programs, runner};

#[test]
fn every_exact_step_keeps_what_a_program_does() {
    let counts = RefCell::new(BTreeMap::new());
    let holds = |loose: String| {
        if !is_valid(&loose) {
            return Ok(());
        }
        let expected = as_a_dweet(&loose);
        // The rules meet tight text, as a rule, since the first step makes it so.
        let mut steps = exact_steps(&loose).unwrap();
        steps.extend(steps.first().map(|tight| exact_steps(&tight.text).unwrap()).unwrap_or_default());
        for step in steps {
            *counts.borrow_mut().entry(step.name).or_insert(0) += 1;
            prop_assert_eq!(&as_a_dweet(&step.text), &expected, "{} made {}", step.name, step.text);
        }
        Ok(())
    };
    runner(700).run(&programs(NAMES_AND_SCOPES, ["size", "font2", "more", "object"]), holds).unwrap();
    let counts = counts.into_inner();
    assert!(counts.len() == 8 && counts.values().all(|&count| count > 50), "{counts:?}");
}

#[test]
fn a_block_in_a_catch_keeps_its_own_names() {
    let program = "try{throw 1}catch(e){{let e=2;L(e)}}";
    assert!(exact_steps(program).unwrap().iter().all(|step| as_a_dweet(&step.text) == as_a_dweet(program)));
}

#[test]
fn a_packed_and_renamed_program_does_what_it_did_and_so_does_what_is_unpacked() {
    let counts = RefCell::new([0; 2]);
    let holds = |program: String| {
        let program = format!("{program};{}", "L('enough to be worth packing');".repeat(6));
        let expected = as_an_entry(&program);
        let crushed = Compressor { renames: true, is_quick: true, context: None }.run(&program);
        let (Ok(crushed), true) = (crushed, is_valid(&program)) else { return Ok(()) };
        prop_assert_eq!(&as_an_entry(&crushed.packed), &expected, "packed as {}", crushed.code);
        if crushed.packed != program {
            let packed = Program { name: "packed".into(), text: crushed.packed };
            prop_assert_eq!(unpack(&packed, Diff::default().settings).unwrap(), Some(crushed.code.clone()));
            counts.borrow_mut()[usize::from(crushed.code != program)] += 1;
        }
        Ok(())
    };
    runner(250).run(&programs(NAMES_AND_SCOPES, ["p", "q", "y", "o"]), holds).unwrap();
    assert!(counts.borrow().iter().all(|&count| count > 10), "{counts:?}");
}
