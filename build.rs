//! `include_dir!` does not notice a new or changed script by itself.

fn main() {
    println!("cargo::rerun-if-changed=scripts");
}
