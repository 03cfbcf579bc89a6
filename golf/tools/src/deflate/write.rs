//! Blocks as bits.

use super::codes::{Coded, Codes, END, FIRST_DISTANCE, Token, coded_distance, coded_length};
use super::header::{Header, ORDER, stated_in_order};
use super::huffman;
use super::polish::Block;

/// With the bit that says whether it is the last.
pub(super) const BLOCK_TYPE_BITS: usize = 3;
const STORED: u32 = 0;
const FIXED: u32 = 1;
const OWN_CODES: u32 = 2;

#[derive(Default)]
pub(super) struct Bits {
    pub bytes: Vec<u8>,
    count: usize,
    /// Where the mark at the end of the last block starts.
    pub end_of_data: usize,
}

impl Bits {
    /// `text` is what the block holds.
    pub fn block(&mut self, text: &[u8], block: &Block, is_last: bool) {
        let stored_parts = text.chunks(u16::MAX.into());
        if !text.is_empty() && 8 * (text.len() + 5 * stored_parts.len()) < block.bits {
            let count = stored_parts.len();
            return (1..).zip(stored_parts).for_each(|(number, part)| self.stored(part, is_last && number == count));
        }
        self.put(is_last.into(), 1);
        if block.codes == Codes::fixed() {
            self.put(FIXED, 2);
        } else {
            self.put(OWN_CODES, 2);
            self.header(&Header::of(&block.codes));
        }
        let lengths = &block.codes.0;
        let codes = [huffman::codes(&lengths[..FIRST_DISTANCE]), huffman::codes(&lengths[FIRST_DISTANCE..])].concat();
        let alone = |symbol| Coded { symbol, extra: 0, extra_bits: 0 };
        for &token in &block.tokens {
            match token {
                Token::Byte(byte) => self.coded(alone(byte.into()), &codes, lengths),
                Token::Match { length, distance } => {
                    self.coded(coded_length(length.into()), &codes, lengths);
                    self.coded(coded_distance(distance.into()), &codes, lengths);
                }
            }
        }
        self.end_of_data = self.count;
        self.coded(alone(END), &codes, lengths);
    }

    fn stored(&mut self, text: &[u8], is_last: bool) {
        self.put(is_last.into(), 1);
        self.put(STORED, 2);
        let length = text.len() as u16;
        self.bytes.extend([&length.to_le_bytes(), &(!length).to_le_bytes(), text].concat());
        self.count = 8 * self.bytes.len();
        self.end_of_data = self.count;
    }

    fn header(&mut self, Header { stated, small_code, runs, .. }: &Header) {
        let in_order = stated_in_order(small_code);
        self.put((stated.counts[0] - (END + 1)) as u32, 5);
        self.put(stated.counts[1] as u32 - 1, 5);
        self.put(in_order as u32 - 4, 4);
        ORDER[..in_order].iter().for_each(|&symbol| self.put(small_code[symbol].into(), 3));
        let codes = huffman::codes(small_code);
        runs.iter().for_each(|&run| self.coded(run, &codes, small_code));
    }

    fn coded(&mut self, coded: Coded, codes: &[u32], lengths: &[u8]) {
        self.put(codes[coded.symbol], lengths[coded.symbol].into());
        self.put(coded.extra, coded.extra_bits);
    }

    fn put(&mut self, value: u32, bits: u32) {
        for bit in 0..bits {
            self.bytes.resize(self.count / 8 + 1, 0);
            self.bytes[self.count / 8] |= ((value >> bit & 1) as u8) << (self.count % 8);
            self.count += 1;
        }
    }
}
