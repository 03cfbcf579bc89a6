//! The native effects of adit. They reach the binary through the same ABI as any plugin.

mod dots;
mod rock;
mod rule30;
mod shattered;

adit_sdk::export!(|plugin| {
    plugin
        .effect::<dots::Dots>("dots", "The Amstrad CPC's dots tunnel, drawn from two byte tables by additions alone.");
    plugin.effect::<shattered::Shattered>("shattered", "Frank Force's shattered tunnel: 959 squares on a curve.");
    plugin.shapeshifter("rock", "Worn rock, from three octaves of smooth noise.", rock::radius);
    plugin.switcher("rule30", "Wolfram's rule 30, one generation to a layer.", rule30::is_lit);
});
