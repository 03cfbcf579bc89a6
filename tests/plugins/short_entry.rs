//! A library whose entry point says that it ends before its function.
#![allow(unsafe_code)]

#[unsafe(export_name = "adit_plugin")]
static ENTRY: [u32; 2] = [1, 8];
