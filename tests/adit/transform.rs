//! `transform`, against the same drawing with its coordinates worked out by hand.

use crate::support::{Folder, drawn};

#[test]
fn shapes_are_scaled_turned_and_moved() {
    let cases = [
        ("x = 10, y = 20, scale = 2", "rect(1, 2, 30, 4, 'red')", "rect(12, 24, 60, 8, 'red')"),
        ("x = 10, y = 20, scale = 4", "for i = 1, 2 do pix(i, 2, 0xff0000) end", "rect(14, 28, 8, 4, 'red')"),
        (
            "x = 80, y = 40, scale = 30",
            "circ(0, 0, 1, 'red') circb(1, 0, 1, 'lime', 0.1)",
            "circ(80, 40, 30, 'red') circb(110, 40, 30, 'lime', 3)",
        ),
        ("x = 80, y = 10, angle = pi / 2", "rectb(0, 0, 40, 20, 'red', 3)", "rectb(60, 10, 20, 40, 'red', 3)"),
        ("x = 80, y = 10, angle = pi / 2, scale = 2", "line(0, 0, 30, 10, 'red', 2)", "line(80, 10, 60, 70, 'red', 4)"),
        ("x = 80, y = 45, angle = pi / 2, scale = {1, 2}", "elli(10, 0, 10, 20, 'red')", "elli(80, 55, 40, 10, 'red')"),
        ("x = 80, y = 45, angle = pi / 2", "ellib(0, 0, 10, 30, 'red', 4)", "ellib(80, 45, 30, 10, 'red', 4)"),
        (
            "x = 160, scale = {-1, 1}",
            "tri(0, 0, 50, 9, 9, 50, 'red') trib(60, 0, 99, 9, 70, 50, 'red', 3)",
            "tri(160, 0, 110, 9, 151, 50, 'red') trib(100, 0, 61, 9, 90, 50, 'red', 3)",
        ),
        ("x = -900, y = 5, scale = 3", "text('hi', 310, 0, 'red', 10)", "text('hi', 30, 5, 'red', 30)"),
        (
            "x = 80, y = 45, angle = 0.3, scale = 2",
            "blit(dot, { x = 0, y = 0, scale = 1.5 })",
            "blit(dot, { angle = 0.3, scale = 3 })",
        ),
        (
            "x = 40",
            "transform({ scale = 2 }, function() rect(5, 5, 9, 9, 'red') end) rect(0, 0, 4, 4, 'red')",
            "rect(50, 10, 18, 18, 'red') rect(40, 0, 4, 4, 'red')",
        ),
        (
            "x = 160, y = 90, angle = pi",
            "tunnel { lights = 'top', gate = true }",
            "tunnel { lights = 'top', gate = true, roll = pi }",
        ),
        (
            "x = 40, scale = 0.5",
            "cls 'navy' clip(0, 0, 50, 50) shade(function() return 0xff0000 end)",
            "cls 'navy' rect(0, 0, 50, 50, 'red')",
        ),
    ];
    let start = "local dot = canvas(9, 9) paint(dot, function() cls 'red' pix(1, 1, 'white') end)";
    for (settings, inside, by_hand) in cases {
        let found = drawn(&format!("{start} transform({{ {settings} }}, function() {inside} end)"));
        // Curves are flattened to within a twentieth of a pixel.
        let most = if inside.starts_with("elli") { 16 } else { 2 };
        let gap = found.gap_to(&drawn(&format!("{start} {by_hand}")));
        assert!(gap <= most && found.count(|rgb| rgb != [0; 3]) >= 32, "{inside}: {gap}");
    }
}

#[test]
fn it_ends_with_its_function_and_does_not_reach_another_canvas() {
    let after_error = "pcall(transform, { x = 50 }, error) rect(0, 0, 9, 9, 'red')";
    let other = "local c = canvas() transform({ x = 50 }, function() paint(c, function() rect(0, 0, 9, 9, 'red') end) end) blit(c)";
    for body in [after_error, other] {
        assert_eq!(drawn(body), drawn("rect(0, 0, 9, 9, 'red')"));
    }
}

#[test]
fn no_number_breaks_it() {
    let body = "local numbers = { 0, -1, 1e-300, 1e9, 1e29, 1e300, huge, 0 / 0 }
                for _, a in ipairs(numbers) do for _, b in ipairs(numbers) do
                  transform({ x = b, scale = { a, 1 }, angle = b }, function() transform({ scale = b }, function()
                    rect(1, 1, a, b, 0xff) rectb(1, 1, 9, 9, 0xff, a) elli(a, 0, 5, b, 0xff) circb(0, 0, 5, 0xff, a) line(0, 0, 9, a, 0xff)
                    text('a★', 0, 0, 0xff, a) blit(screen, { from = { a, 0, b, 9 } }) tunnel { layers = 2, lights = true, gate = true }
                  end) end)
                end end";
    for before in ["", "size(40, 30)"] {
        assert!(Folder::new().try_draw(&format!("{before} {body}")).ok().stderr.contains("transform: skipped"));
    }
}
