//! A plugin that offers only a switcher.

adit_sdk::export!(|plugin| {
    plugin.switcher("odd", "", |j, _, _, _| j % 2 == 1);
});
