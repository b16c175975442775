//! Tests of what a copy says about its rule, and of the command in the Compare panel's Markdown.

use egui::{Key, Modifiers};
use tempfile::tempdir;

use super::driver::Window;
use crate::engine::Setup;
use crate::format::{self, Format, ReadOptions};
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::World;

fn wire(rule: Rule) -> World {
    World::new(rule, Default::default()).with_state(0, 0, 1).unwrap().with_state(1, 0, 3).unwrap()
}

fn read(text: &str) -> World {
    format::read(text.as_bytes(), "copy", &ReadOptions::default()).unwrap().world
}

#[test]
fn a_copy_carries_its_table_unless_golly_has_it() {
    let built_in: Rule = "WireWorld".parse().unwrap();
    let changed = |from, to| Rule::from_file(&built_in.source().unwrap().replace(from, to), None, Budget::default());
    let mut saved = Vec::new();
    format::write(&wire(built_in), Format::Rle, &mut saved).unwrap();
    let saved = String::from_utf8(saved).unwrap();
    assert!(saved.contains("@TABLE"));
    for (rule, is_plain) in [
        (built_in, true),
        (read(&saved).rule(), true),
        ("Langtons-Ant".parse().unwrap(), true),
        (changed("calm6,1\n\n", "calm6,2\n\n").unwrap(), false),
        (changed("@RULE WireWorld", "@RULE Wires").unwrap(), false),
    ] {
        let folder = tempdir().unwrap();
        let mut window = Window::showing(&folder, "wire", wire(rule), Setup::new(&Default::default()));
        window.press(Modifiers::COMMAND, Key::C);
        window.sees("Copied 2 cells");
        let text = window.clipboard.take();
        assert_eq!(text == format!("x = 2, y = 1, rule = {rule}\nAC!\n"), is_plain, "{text}");
        assert!(read(&text).is_same_pattern(&wire(rule)).unwrap());
    }
}

#[test]
fn a_rule_file_in_the_users_folder_decides_whether_the_name_is_enough() {
    let (folder, built_in) = (tempdir().unwrap(), "WireWorld".parse::<Rule>().unwrap());
    let folders = [folder.path().to_owned()];
    let is_plain = |rule| {
        let (text, _) =
            format::write_for_pasting(&wire(rule), Format::Rle, &folders, 1 << 20, Budget::default()).unwrap();
        !text.contains("@RULE")
    };
    for (from, to, is_same) in [("any1", "first", true), ("255 128 0", "255 0 0", false), ("any8,3", "any8,0", false)] {
        std::fs::write(folder.path().join("WireWorld.rule"), built_in.source().unwrap().replace(from, to)).unwrap();
        let own = format::find_rule("WireWorld", &folders).unwrap();
        assert_eq!((is_plain(own), is_plain(built_in)), (is_same, false), "{from} to {to}");
    }
}

/// Runs the command in some Markdown through a shell, and returns the arguments and the input that it gives lifescope.
#[cfg(unix)]
fn run_in_shell(markdown: &str) -> (Vec<String>, String) {
    let (before, block) = markdown.split_once("sh\n").unwrap();
    let command = block.strip_suffix(&format!("\n{}\n", before.lines().last().unwrap())).unwrap();
    assert!(!command.contains(before.lines().last().unwrap()), "the block ends early: {markdown}");
    let script = format!("lifescope() {{ printf '%s\\0' \"$@\"; cat; }}\n{command}");
    let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
    let mut words: Vec<_> = String::from_utf8(output.stdout).unwrap().split('\0').map(String::from).collect();
    let input = words.pop().unwrap();
    (words, input)
}

#[test]
#[cfg(unix)]
fn the_markdown_of_a_comparison_has_the_command_that_repeats_it() {
    let copy = |window: &mut Window| {
        window.click("Copy as Markdown");
        window.clipboard.take()
    };
    let compare = |window: &mut Window| {
        window.click("Compare the engines");
        copy(window)
    };
    // Only one engine runs a strip, which keeps the comparisons short.
    let world = super::driver::pattern("blinker").with_topology("P400,0".parse().unwrap()).unwrap();
    let folder = tempdir().unwrap();
    let mut window = Window::showing(&folder, "blinker", world.clone(), Setup::new(&Default::default()));
    [Key::Space, Key::C].into_iter().for_each(|key| window.key(key));
    assert_eq!(run_in_shell(&compare(&mut window)).0, ["compare", "blinker", "-n", "1", "--markdown"]);

    window.press(Modifiers::COMMAND, Key::A);
    window.key(Key::Period);
    let edited = window.cells();
    let (arguments, input) = run_in_shell(&compare(&mut window));
    assert_eq!(arguments, ["compare", "-", "--markdown"]);
    let carried = read(&input);
    assert_eq!((crate::testing::contents(&carried), carried.topology()), (edited, world.topology()));
    assert_eq!(carried.generation(), &1u32.into());

    let blocks = (0..5000).flat_map(|nth| [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| (x, 5 * nth + y)));
    let mut window =
        Window::showing(&folder, "blocks", world.with_cells(blocks).unwrap(), Setup::new(&Default::default()));
    window.harness.state_mut().tabs.current_mut().info.origin = None;
    let markdown = compare(&mut window);
    assert!(markdown.contains("save generation 0 as `blocks.mc.gz`"), "{markdown}");
    assert_eq!(run_in_shell(&markdown).0, ["compare", "blocks.mc.gz", "--markdown"]);
    let name = "it's \"é\" $HOME; ```!.rle";
    window.press(Modifiers::COMMAND, Key::S);
    window.enter_path(name);
    window.sees("Saved to");
    assert_eq!(
        run_in_shell(&copy(&mut window)).0,
        ["compare", folder.path().join(name).to_str().unwrap(), "--markdown"]
    );
}
