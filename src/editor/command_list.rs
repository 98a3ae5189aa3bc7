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
    /// A line of Lua that is being looked at.
    LuaStop,
    /// A move by a tree.
    Decision,
}

pub const MENUS: [&str; 10] =
    ["File", "Edit", "Node", "Code", "Go", "View", "Match", "Debug", "Lab", "Help"];

/// Where a shortcut works. Of two commands that have the same one, the first here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// The shortcut works in the code view.
    Code,
    /// The shortcut works in the code view, and anywhere while a line of Lua is being looked at.
    Lua,
    /// The shortcut works only on the canvas, because a text field would want the key for itself.
    Canvas,
    Anywhere,
}

pub struct Spec {
    pub command: Command,
    pub menu: &'static str,
    pub label: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
    pub scope: Scope,
    pub needs: Needs,
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL: Modifiers = Modifiers::COMMAND;
const ALT_SHIFT: Modifiers = ALT.plus(SHIFT);
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

/// Each row is `Command, label, what it needs, (where its shortcut works, modifiers, key)`.
macro_rules! commands {
    (@shortcut) => { (None, Scope::Anywhere) };
    (@shortcut $scope:ident $modifiers:ident $key:ident) => { (Some(KeyboardShortcut::new($modifiers, Key::$key)), Scope::$scope) };
    ($($menu:literal { $($name:ident, $label:literal, $needs:ident $(, $place:ident $modifiers:ident $key:ident)?;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($($name,)*)* }

        /// In the order of the enum.
        pub const COMMANDS: &[Spec] = &[$($({
            let (shortcut, scope) = commands!(@shortcut $($place $modifiers $key)?);
            Spec { command: Command::$name, menu: $menu, label: $label, shortcut, scope, needs: Needs::$needs }
        },)*)*];
    };
}

commands! {
    "File" {
        NewTree, "New tree…", Project, Anywhere CTRL N;
        NewScript, "New script…", Project;
        NewScenario, "New test scenario…", Tree;
        NewWorld, "New world…", Project;
        NewCard, "New card…", Project;
        NewDeck, "New deck…", Project;
        CopyDeck, "Copy this deck…", Project;
        NewNpc, "New NPC…", Project;
        NewMap, "New map…", Project;
        Save, "Save", Project, Anywhere CTRL S;
        RenameFile, "Rename file…", File;
        DeleteFile, "Delete file", File;
        CloseTab, "Close tab", File, Anywhere CTRL W;
        OpenExternally, "Open in my editor", File, Anywhere CTRL E;
        Import, "Import from BehaviorTree.CPP or behavior3…", Project;
        ExportTree, "Export tree…", Tree;
        NewProject, "New project…", Nothing, Anywhere CTRL_SHIFT N;
        OpenProject, "Open project…", Nothing, Anywhere CTRL_SHIFT O;
        OpenRecent, "Open recent project…", Nothing;
        Judge, "Judge an imitation study…", Nothing;
        CloseProject, "Close project", Project;
        Quit, "Quit", Nothing, Anywhere CTRL Q;
    }
    "Edit" {
        Undo, "Undo", Project, Anywhere CTRL Z;
        Redo, "Redo", Project, Anywhere CTRL_SHIFT Z;
        Cut, "Cut", Selection, Canvas CTRL X;
        Copy, "Copy", Selection, Canvas CTRL C;
        Paste, "Paste", Tree, Canvas CTRL V;
        Duplicate, "Duplicate", Selection, Canvas CTRL D;
        Delete, "Delete", Selection, Canvas PLAIN Delete;
        SelectAll, "Select all", Tree, Canvas CTRL A;
        RenameLeaf, "Rename leaf everywhere…", Leaf, Canvas SHIFT F2;
        RenameKey, "Rename key everywhere…", Tree;
        ShowChanges, "Show or hide changes since the last commit", Tree, Canvas PLAIN G;
        Revert, "Revert node to the last commit", Selection, Canvas SHIFT G;
    }
    "Node" {
        Add, "Add node…", Tree, Canvas PLAIN A;
        AddAfter, "Add node after…", Selection, Canvas SHIFT A;
        NewCondition, "New condition…", Tree, Canvas PLAIN C;
        NewAction, "New action…", Tree, Canvas PLAIN N;
        NewKey, "New blackboard key…", Tree, Canvas PLAIN B;
        EditNode, "Edit in the inspector", Selection, Canvas PLAIN F2;
        Wrap, "Wrap in…", Selection, Canvas PLAIN W;
        Unwrap, "Unwrap", Selection, Canvas SHIFT W;
        ChangeKind, "Change kind…", Selection, Canvas PLAIN K;
        Disable, "Disable or enable", Selection, Canvas PLAIN D;
        Comment, "Add a comment box", Selection, Canvas SHIFT C;
        Fold, "Fold or unfold, or open a subtree in place", Selection, Canvas PLAIN Period;
        MoveUp, "Move up", Selection, Canvas ALT ArrowUp;
        MoveDown, "Move down", Selection, Canvas ALT ArrowDown;
        MoveLeft, "Move left", Selection, Canvas ALT ArrowLeft;
        MoveRight, "Move right", Selection, Canvas ALT ArrowRight;
        Extract, "Extract as a subtree…", Selection, Canvas PLAIN X;
        Inline, "Inline the subtree", Subtree, Canvas SHIFT X;
    }
    "Code" {
        StepThrough, "Step through the Lua of this tick", Match, Canvas PLAIN L;
        StepOver, "Step over", Match, Lua PLAIN F10;
        StepInto, "Step into", Match, Lua PLAIN F11;
        StepOut, "Step out", LuaStop, Lua SHIFT F11;
        BackOver, "Step back over", Match, Lua SHIFT F10;
        BackInto, "Step back into", Match, Lua CTRL F11;
        BackOut, "Step back out", LuaStop, Lua CTRL_SHIFT F11;
        StopStepping, "Stop stepping", LuaStop;
        LineBreakpoint, "Set or clear a breakpoint on this line", Script, Code PLAIN F9;
        Console, "Console and watches", Project, Anywhere CTRL_SHIFT Y;
        LineCoverage, "Show or hide the lines that no scenario reaches", Project;
        Complete, "Complete this name", Script, Code CTRL Space;
        NameDefinition, "Go to the definition of this name", Script, Code PLAIN F12;
        NameUses, "Find the uses of this name…", Script, Code SHIFT F12;
        GoToLine, "Go to a line…", Script, Code CTRL G;
        MatchingBracket, "Go to the matching bracket", Script, Code CTRL_SHIFT Backslash;
        Replace, "Replace…", Script, Code CTRL H;
        NextMatch, "Next match of the search", Script, Code PLAIN F3;
        PreviousMatch, "Previous match of the search", Script, Code SHIFT F3;
        ToggleComment, "Toggle comment", Script, Code CTRL Slash;
        MoveLinesUp, "Move the lines up", Script, Code ALT ArrowUp;
        MoveLinesDown, "Move the lines down", Script, Code ALT ArrowDown;
        CopyLinesUp, "Duplicate the lines upwards", Script, Code ALT_SHIFT ArrowUp;
        CopyLinesDown, "Duplicate the lines", Script, Code ALT_SHIFT ArrowDown;
        DeleteLines, "Delete the lines", Script, Code CTRL_SHIFT K;
        LineBelow, "Begin a line below", Script, Code CTRL Enter;
        LineAbove, "Begin a line above", Script, Code CTRL_SHIFT Enter;
        Indent, "Indent the lines", Script, Code CTRL CloseBracket;
        Outdent, "Outdent the lines", Script, Code CTRL OpenBracket;
        SelectLine, "Select the line", Script, Code CTRL L;
        SelectWord, "Select the word, and then its next use", Script, Code CTRL D;
        WrapLines, "Wrap long lines, or stop", Project, Code ALT Z;
    }
    "Go" {
        OpenFile, "Go to file…", Project, Anywhere CTRL O;
        Definition, "Go to definition or subtree", Selection, Canvas PLAIN Enter;
        Back, "Back to the caller", Tree, Canvas PLAIN Backspace;
        Find, "Find in this file…", File, Anywhere CTRL F;
        FindInProject, "Find in the project…", Project, Anywhere CTRL_SHIFT F;
        FindUses, "Find uses…", Tree, Canvas PLAIN U;
        NextProblem, "Go to the next problem", Project, Anywhere PLAIN F8;
        NextTab, "Next tab", File, Anywhere CTRL PageDown;
        PreviousTab, "Previous tab", File, Anywhere CTRL PageUp;
        ShowTree, "Go to the canvas", Project, Anywhere CTRL T;
        SelectUp, "Select up", Tree, Canvas PLAIN ArrowUp;
        SelectDown, "Select down", Tree, Canvas PLAIN ArrowDown;
        SelectLeft, "Select left", Tree, Canvas PLAIN ArrowLeft;
        SelectRight, "Select right", Tree, Canvas PLAIN ArrowRight;
        ExtendUp, "Also select up", Tree, Canvas SHIFT ArrowUp;
        ExtendDown, "Also select down", Tree, Canvas SHIFT ArrowDown;
        ExtendLeft, "Also select left", Tree, Canvas SHIFT ArrowLeft;
        ExtendRight, "Also select right", Tree, Canvas SHIFT ArrowRight;
    }
    "View" {
        Design, "Design workspace", Project, Anywhere CTRL Num1;
        Script, "Script workspace", Project, Anywhere CTRL Num2;
        Test, "Test workspace", Project, Anywhere CTRL Num3;
        Cards, "Cards workspace: the deck builder", Project, Anywhere CTRL Num4;
        Lab, "Lab workspace", Project, Anywhere CTRL Num5;
        Npcs, "NPCs workspace: personalities and tells", Project, Anywhere CTRL Num6;
        ResetLayout, "Reset this workspace", Project;
        Maximise, "Maximise or restore the panel under the pointer", Project, Anywhere CTRL M;
        Outline, "Show the tree as an outline", Tree;
        States, "Show the state machine as a diagram", Tree;
        Fit, "Fit the tree, and follow what runs", Tree, Canvas PLAIN F;
        WholeTree, "Show the whole tree, however small", Tree, Canvas SHIFT F;
        ZoomIn, "Zoom in", Tree, Canvas PLAIN I;
        ZoomOut, "Zoom out", Tree, Canvas PLAIN O;
        Orientation, "Turn the tree: left to right, or top down", Project, Canvas PLAIN R;
        Theme, "Switch theme: dark or light", Nothing, Anywhere CTRL_SHIFT L;
        Larger, "Larger interface", Nothing, Anywhere CTRL Equals;
        Smaller, "Smaller interface", Nothing, Anywhere CTRL Minus;
        NormalSize, "Normal-sized interface", Nothing, Anywhere CTRL Num0;
    }
    "Match" {
        Play, "Play or pause", Project, Anywhere PLAIN F5;
        Step, "Step", Project, Anywhere PLAIN F6;
        Restart, "Restart", Project, Anywhere PLAIN F7;
        NewDeal, "New deal", Project, Anywhere SHIFT F7;
        Rematch, "Rematch: a new deal, with the seats changed", Project;
        Concede, "Concede the game", Match;
        Story, "Play the story: each NPC in turn", Project;
        Faster, "Faster", Project;
        Slower, "Slower", Project;
        World, "Change the world…", Project;
        SeatTree, "Let this tree play", Tree;
        PlayAgainstTree, "Play against this tree", Tree;
        Attach, "Attach to a game…", Project;
        Detach, "Detach from the game", Project;
    }
    "Debug" {
        NextNode, "Step forward a node", Match, Anywhere PLAIN F10;
        NextMove, "Step forward a move", Match, Anywhere PLAIN F11;
        NextTurn, "Step forward a turn", Match, Anywhere PLAIN F12;
        BackNode, "Step back a node", Past, Anywhere SHIFT F10;
        BackTick, "Step back a tick", Past, Anywhere SHIFT F6;
        BackMove, "Step back a move", Past, Anywhere SHIFT F11;
        BackTurn, "Step back a turn", Past, Anywhere SHIFT F12;
        Present, "Go to the latest moment", Match;
        PlayOn, "Play on from here: make this move again, with your edits", Past, Anywhere SHIFT F5;
        TakeBack, "Take this move back", Past;
        SwitchLines, "Switch to the old line", Match;
        Why, "Why?", Project, Canvas PLAIN Y;
        Searches, "What the search found", Project;
        Peek, "Show or hide what the other seats hold", Match;
        Analyse, "Analyse this position", Match;
        Profile, "Show or hide the profile", Project, Canvas PLAIN P;
        Breakpoint, "Set or clear a breakpoint", Selection, Anywhere PLAIN F9;
        Breakpoints, "All breakpoints", Project, Anywhere SHIFT F9;
        ForceSuccess, "Force to succeed", Selection;
        ForceFailure, "Force to fail", Selection;
        Unforce, "Stop forcing", Selection;
        SendEvent, "Send an event to the watched agent…", Match, Canvas PLAIN E;
        KeepMove, "Keep as a test: this move must be played", Decision;
        BanMove, "Keep as a test: this move must not be played", Decision;
        KeepNode, "Keep as a test: this node must run", Decision;
        SaveReplay, "Save the replay…", Match;
        OpenReplay, "Open a replay or a recording…", Project;
    }
    "Lab" {
        RunExperiment, "Run the experiment", Project, Anywhere CTRL R;
        CompareWithSaved, "Is my change better? Compare with the saved files", Project, Anywhere CTRL_SHIFT R;
        CancelExperiment, "Cancel the experiment", Project;
        ExportResults, "Export the results…", Project;
        Tune, "Tune a player's numbers", Project;
        Learn, "Learn from games", Project;
        BestDeck, "Find the best deck", Project;
        Tells, "Look for the seated NPC's tells", Project;
        TellsOfReplays, "Look at a person's replays for tells…", Project;
        NewStudy, "New imitation study…", Project;
        OpenStudy, "Results of an imitation study…", Project;
    }
    "Help" {
        Palette, "Command palette…", Nothing, Anywhere CTRL P;
        Help, "Help on this node or call", Nothing, Anywhere PLAIN F1;
        Manual, "Manual", Nothing;
        Tutorial, "Tutorial", Nothing;
        LuaReference, "Lua reference", Nothing;
        Shortcuts, "Keyboard and mouse", Nothing, Anywhere SHIFT F1;
        Rules, "Rules of the game", Nothing;
    }
}
