//! A plugin from the future, of which only the version can be trusted.
#![allow(unsafe_code)]

#[unsafe(export_name = "adit_plugin")]
static ENTRY: [u32; 4] = [adit_sdk::abi::VERSION + 1, 16, 0xdead, 0xbeef];
