//! Reads an OSC packet as far as a knob needs it: each message's address and first argument.

const BUNDLE: &[u8] = b"#bundle\0";
const TIME_TAG_BYTES: usize = 8;
const ALIGNMENT: usize = 4;

#[derive(Debug, PartialEq)]
pub(crate) struct Message {
    pub address: String,
    pub argument: Argument,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Argument {
    /// It is finite.
    Number(f64),
    Text(String),
    /// Any other argument, or none.
    Unusable,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Malformed;

/// The messages, in order. An element of a bundle has its size before it, so a bad one spoils no other.
pub(crate) fn read(packet: &[u8]) -> Vec<Result<Message, Malformed>> {
    let mut messages = Vec::new();
    // What is left of each bundle that has been entered.
    let mut bundles: Vec<&[u8]> = Vec::new();
    let mut element = Some(packet);
    loop {
        match element.and_then(|element| element.strip_prefix(BUNDLE)?.get(TIME_TAG_BYTES..)) {
            Some(elements) => bundles.push(elements),
            None => messages.push(element.and_then(message).ok_or(Malformed)),
        }
        let Some(bundle) = std::iter::from_fn(|| bundles.pop()).find(|rest| !rest.is_empty()) else { return messages };
        let split = bundle
            .split_first_chunk()
            .and_then(|(size, rest)| rest.split_at_checked(u32::from_be_bytes(*size) as usize));
        element = split.map(|(element, _)| element);
        bundles.extend(split.map(|(_, rest)| rest));
    }
}

fn message(bytes: &[u8]) -> Option<Message> {
    let (address, rest) = string(bytes).filter(|(address, _)| address.starts_with('/'))?;
    // Old senders leave the types out when there are no arguments.
    let (types, arguments) = if rest.is_empty() { (",", rest) } else { string(rest)? };
    let number = |number: f64| if number.is_finite() { Argument::Number(number) } else { Argument::Unusable };
    let argument = match types.strip_prefix(',')?.chars().next() {
        // Through its digits, so that 0.1 stays 0.1.
        Some('f') => number(f32::from_be_bytes(*arguments.first_chunk()?).to_string().parse().ok()?),
        Some('d') => number(f64::from_be_bytes(*arguments.first_chunk()?)),
        Some('i') => number(i32::from_be_bytes(*arguments.first_chunk()?).into()),
        Some('h') => number(i64::from_be_bytes(*arguments.first_chunk()?) as f64),
        Some('T') => number(1.0),
        Some('F') => number(0.0),
        Some('s' | 'S') => Argument::Text(string(arguments)?.0.into()),
        _ => Argument::Unusable,
    };
    Some(Message { address: address.into(), argument })
}

/// With what follows its padding.
fn string(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let length = bytes.iter().position(|&byte| byte == 0)?;
    Some((str::from_utf8(&bytes[..length]).ok()?, bytes.get((length + 1).next_multiple_of(ALIGNMENT)..)?))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const HALF: &[u8] = b"/a\0\0,f\0\0\x3f\0\0\0";
    const ONE: &[u8] = b"/unit/b\0,i\0\0\0\0\0\x01";

    fn bundle(elements: &[&[u8]]) -> Vec<u8> {
        let sized = elements.iter().flat_map(|element| [&(element.len() as u32).to_be_bytes(), *element].concat());
        b"#bundle\0\0\0\0\0\0\0\0\x01".iter().copied().chain(sized).collect()
    }

    fn half() -> Result<Message, Malformed> {
        Ok(Message { address: "/a".into(), argument: Argument::Number(0.5) })
    }

    fn one() -> Result<Message, Malformed> {
        Ok(Message { address: "/unit/b".into(), argument: Argument::Number(1.0) })
    }

    #[test]
    fn a_bundle_is_read_in_order_at_any_depth() {
        assert_eq!(read(&bundle(&[HALF, ONE])), [half(), one()]);
        assert_eq!(read(&bundle(&[&bundle(&[ONE, &bundle(&[]), HALF]), ONE])), [one(), half(), one()]);
        assert_eq!(read(&(0..3000).fold(HALF.to_vec(), |inner, _| bundle(&[&inner]))), [half()]);
    }

    #[test]
    fn an_odd_element_spoils_no_other() {
        let overlong = [&bundle(&[])[..], b"\xff\xff\xff\xff", HALF].concat();
        for odd in [&b""[..], b"junk", b"abc", b"/a\0\0,f\0\0", b"/\xff\0\0,T\0\0", b"#bundle\0", &overlong] {
            assert_eq!(read(&bundle(&[HALF, odd, ONE])), [half(), Err(Malformed), one()], "{odd:?}");
        }
        for unusable in [&b"/a\0\0"[..], b"/a\0\0,Z\0\0", b"/a\0\0,N\0\0", b"/a\0\0,f\0\0\x7f\x80\0\0"] {
            let message = Message { address: "/a".into(), argument: Argument::Unusable };
            assert_eq!(read(&bundle(&[unusable, ONE])), [Ok(message), one()], "{unusable:?}");
        }
        assert_eq!(read(b"/a\0\0,fZ\0\x3f\0\0\0"), [half()]);
    }

    proptest! {
        #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_damaged_packet_never_gives_a_number_that_is_not_finite(
            changes in vec((0..52_usize, prop_oneof![any::<u8>(), proptest::sample::select(&b"[]bsdhtcrmTFNI\0\x7f\xff"[..])]), 1..6),
            length in 20..=52_usize,
        ) {
            let mut packet = bundle(&[HALF, ONE]);
            changes.into_iter().for_each(|(at, byte)| packet[at] = byte);
            for Message { argument, .. } in read(&packet[..length]).into_iter().flatten() {
                prop_assert!(!matches!(argument, Argument::Number(number) if !number.is_finite()));
            }
        }
    }
}
