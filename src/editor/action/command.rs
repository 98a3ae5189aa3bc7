//! Every command, with its menu, label and shortcut.

use egui::{Key, KeyboardShortcut, Modifiers};

/// What a command needs before it can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    Project,
    File,
    Script,
    Tree,
    Selection,
    /// A selected node that names a leaf.
    Leaf,
    /// A selected `Subtree` node.
    Subtree,
    Match,
    /// A move or a tick behind the moment being looked at.
    Past,
    /// A move by a tree.
    Decision,
}

pub const MENUS: [&str; 9] =
    ["File", "Edit", "Node", "Go", "View", "Match", "Debug", "Lab", "Help"];

pub struct Spec {
    pub command: Command,
    pub menu: &'static str,
    pub label: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
    /// Whether the shortcut is a key that a text field would want for itself.
    pub canvas_only: bool,
    pub needs: Needs,
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

/// Each row is `Command, label, what it needs, (where its shortcut works, modifiers, key)`.
macro_rules! commands {
    (@shortcut) => { (None, false) };
    (@shortcut anywhere $modifiers:ident $key:ident) => { (Some(KeyboardShortcut::new($modifiers, Key::$key)), false) };
    (@shortcut canvas $modifiers:ident $key:ident) => { (Some(KeyboardShortcut::new($modifiers, Key::$key)), true) };
    ($($menu:literal { $($name:ident, $label:literal, $needs:ident $(, $place:ident $modifiers:ident $key:ident)?;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($($name,)*)* }

        /// In the order of the enum.
        pub const COMMANDS: &[Spec] = &[$($({
            let (shortcut, canvas_only) = commands!(@shortcut $($place $modifiers $key)?);
            Spec { command: Command::$name, menu: $menu, label: $label, shortcut, canvas_only, needs: Needs::$needs }
        },)*)*];
    };
}

commands! {
    "File" {
        NewTree, "New tree…", Project, anywhere CTRL N;
        NewScript, "New script…", Project;
        NewScenario, "New test scenario…", Tree;
        NewWorld, "New world…", Project;
        NewCard, "New card…", Project;
        NewDeck, "New deck…", Project;
        CopyDeck, "Copy this deck…", Project;
        NewNpc, "New NPC…", Project;
        NewMap, "New map…", Project;
        Save, "Save", Project, anywhere CTRL S;
        RenameFile, "Rename file…", File;
        DeleteFile, "Delete file", File;
        CloseTab, "Close tab", File, anywhere CTRL W;
        OpenExternally, "Open in my editor", File, anywhere CTRL E;
        Import, "Import from BehaviorTree.CPP or behavior3…", Project;
        ExportTree, "Export tree…", Tree;
        NewProject, "New project…", Nothing, anywhere CTRL_SHIFT N;
        OpenProject, "Open project…", Nothing, anywhere CTRL_SHIFT O;
        OpenRecent, "Open recent project…", Nothing;
        Judge, "Judge an imitation study…", Nothing;
        CloseProject, "Close project", Project;
        Quit, "Quit", Nothing, anywhere CTRL Q;
    }
    "Edit" {
        Undo, "Undo", Project, anywhere CTRL Z;
        Redo, "Redo", Project, anywhere CTRL_SHIFT Z;
        Cut, "Cut", Selection, canvas CTRL X;
        Copy, "Copy", Selection, canvas CTRL C;
        Paste, "Paste", Tree, canvas CTRL V;
        Duplicate, "Duplicate", Selection, canvas CTRL D;
        Delete, "Delete", Selection, canvas PLAIN Delete;
        SelectAll, "Select all", Tree, canvas CTRL A;
        ToggleComment, "Toggle comment", Script, anywhere CTRL Slash;
        RenameLeaf, "Rename leaf everywhere…", Leaf, canvas SHIFT F2;
        RenameKey, "Rename key everywhere…", Tree;
    }
    "Node" {
        Add, "Add node…", Tree, canvas PLAIN A;
        AddAfter, "Add node after…", Selection, canvas SHIFT A;
        NewCondition, "New condition…", Tree, canvas PLAIN C;
        NewAction, "New action…", Tree, canvas PLAIN N;
        NewKey, "New blackboard key…", Tree, canvas PLAIN B;
        EditNode, "Edit in the inspector", Selection, canvas PLAIN F2;
        Wrap, "Wrap in…", Selection, canvas PLAIN W;
        Unwrap, "Unwrap", Selection, canvas SHIFT W;
        ChangeKind, "Change kind…", Selection, canvas PLAIN K;
        Disable, "Disable or enable", Selection, canvas PLAIN D;
        Comment, "Add a comment box", Selection, canvas SHIFT C;
        Fold, "Fold or unfold, or open a subtree in place", Selection, canvas PLAIN Period;
        MoveUp, "Move up", Selection, canvas ALT ArrowUp;
        MoveDown, "Move down", Selection, canvas ALT ArrowDown;
        MoveLeft, "Move left", Selection, canvas ALT ArrowLeft;
        MoveRight, "Move right", Selection, canvas ALT ArrowRight;
        Extract, "Extract as a subtree…", Selection, canvas PLAIN X;
        Inline, "Inline the subtree", Subtree, canvas SHIFT X;
    }
    "Go" {
        OpenFile, "Go to file…", Project, anywhere CTRL O;
        Definition, "Go to definition or subtree", Selection, canvas PLAIN Enter;
        Back, "Back to the caller", Tree, canvas PLAIN Backspace;
        Find, "Find in this file…", File, anywhere CTRL F;
        FindInProject, "Find in the project…", Project, anywhere CTRL_SHIFT F;
        FindUses, "Find uses…", Tree, canvas PLAIN U;
        NextProblem, "Go to the next problem", Project, anywhere PLAIN F8;
        ShowTree, "Go to the canvas", Project, anywhere CTRL T;
        SelectUp, "Select up", Tree, canvas PLAIN ArrowUp;
        SelectDown, "Select down", Tree, canvas PLAIN ArrowDown;
        SelectLeft, "Select left", Tree, canvas PLAIN ArrowLeft;
        SelectRight, "Select right", Tree, canvas PLAIN ArrowRight;
        ExtendUp, "Also select up", Tree, canvas SHIFT ArrowUp;
        ExtendDown, "Also select down", Tree, canvas SHIFT ArrowDown;
        ExtendLeft, "Also select left", Tree, canvas SHIFT ArrowLeft;
        ExtendRight, "Also select right", Tree, canvas SHIFT ArrowRight;
    }
    "View" {
        Design, "Design workspace", Project, anywhere CTRL Num1;
        Script, "Script workspace", Project, anywhere CTRL Num2;
        Test, "Test workspace", Project, anywhere CTRL Num3;
        Cards, "Cards workspace: the deck builder", Project, anywhere CTRL Num4;
        Lab, "Lab workspace", Project, anywhere CTRL Num5;
        Npcs, "NPCs workspace: personalities and tells", Project, anywhere CTRL Num6;
        ResetLayout, "Reset this workspace", Project;
        Maximise, "Maximise or restore the panel under the pointer", Project, anywhere CTRL M;
        Outline, "Show the tree as an outline", Tree;
        States, "Show the state machine as a diagram", Tree;
        Fit, "Fit the tree, and follow what runs", Tree, canvas PLAIN F;
        WholeTree, "Show the whole tree, however small", Tree, canvas SHIFT F;
        ZoomIn, "Zoom in", Tree, canvas PLAIN I;
        ZoomOut, "Zoom out", Tree, canvas PLAIN O;
        Orientation, "Turn the tree: left to right, or top down", Project, canvas PLAIN R;
        Theme, "Switch theme: dark or light", Nothing, anywhere CTRL_SHIFT L;
        Larger, "Larger interface", Nothing, anywhere CTRL Equals;
        Smaller, "Smaller interface", Nothing, anywhere CTRL Minus;
        NormalSize, "Normal-sized interface", Nothing, anywhere CTRL Num0;
    }
    "Match" {
        Play, "Play or pause", Project, anywhere PLAIN F5;
        Step, "Step", Project, anywhere PLAIN F6;
        Restart, "Restart", Project, anywhere PLAIN F7;
        NewDeal, "New deal", Project, anywhere SHIFT F7;
        Rematch, "Rematch: a new deal, with the seats changed", Project;
        Faster, "Faster", Project;
        Slower, "Slower", Project;
        World, "Change the world…", Project;
        SeatTree, "Let this tree play", Tree;
        PlayAgainstTree, "Play against this tree", Tree;
        Attach, "Attach to a game…", Project;
        Detach, "Detach from the game", Project;
    }
    "Debug" {
        NextNode, "Step forward a node", Match, anywhere PLAIN F10;
        NextMove, "Step forward a move", Match, anywhere PLAIN F11;
        NextTurn, "Step forward a turn", Match, anywhere PLAIN F12;
        BackNode, "Step back a node", Past, anywhere SHIFT F10;
        BackTick, "Step back a tick", Past, anywhere SHIFT F6;
        BackMove, "Step back a move", Past, anywhere SHIFT F11;
        BackTurn, "Step back a turn", Past, anywhere SHIFT F12;
        Present, "Go to the latest moment", Match;
        PlayOn, "Play on from here: make this move again, with your edits", Past, anywhere SHIFT F5;
        TakeBack, "Take this move back", Past;
        SwitchLines, "Switch to the old line", Match;
        Why, "Why?", Project, canvas PLAIN Y;
        Searches, "What the search found", Project;
        Peek, "Show or hide what the other seats hold", Match;
        Analyse, "Analyse this position", Match;
        Profile, "Show or hide the profile", Project, canvas PLAIN P;
        Breakpoint, "Set or clear a breakpoint", Selection, anywhere PLAIN F9;
        Breakpoints, "All breakpoints", Project, anywhere SHIFT F9;
        ForceSuccess, "Force to succeed", Selection;
        ForceFailure, "Force to fail", Selection;
        Unforce, "Stop forcing", Selection;
        SendEvent, "Send an event to the watched agent…", Match, canvas PLAIN E;
        KeepMove, "Keep as a test: this move must be played", Decision;
        BanMove, "Keep as a test: this move must not be played", Decision;
        KeepNode, "Keep as a test: this node must run", Decision;
        SaveReplay, "Save the replay…", Match;
        OpenReplay, "Open a replay or a recording…", Project;
    }
    "Lab" {
        RunExperiment, "Run the experiment", Project, anywhere CTRL R;
        CompareWithSaved, "Is my change better? Compare with the saved files", Project, anywhere CTRL_SHIFT R;
        CancelExperiment, "Cancel the experiment", Project;
        ExportResults, "Export the results…", Project;
        Tune, "Tune a player's numbers", Project;
        Learn, "Learn from games", Project;
        Tells, "Look for the seated NPC's tells", Project;
        TellsOfReplays, "Look at a person's replays for tells…", Project;
        NewStudy, "New imitation study…", Project;
        OpenStudy, "Results of an imitation study…", Project;
    }
    "Help" {
        Palette, "Command palette…", Nothing, anywhere CTRL P;
        Tutorial, "Tutorial", Nothing;
        Shortcuts, "Keyboard and mouse", Nothing, anywhere PLAIN F1;
        Rules, "Rules of the game", Nothing;
    }
}
