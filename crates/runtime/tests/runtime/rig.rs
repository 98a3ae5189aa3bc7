//! One agent in a small world that writes down what is done to it.

use std::time::Duration;

use tickwright_runtime::*;

pub const TICK: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    pub journal: Vec<String>,
    pub coins: u32,
    /// The tasks that have been started, and neither cancelled nor ended.
    pub tasks: Vec<TaskId>,
}

pub fn api() -> Api<World> {
    let what = |name| Signature::new(name, "").param(Param::text("what"));
    Api::<World>::new("test")
        .query("coins", |world, _| world.coins)
        .query("cards", |_, _| {
            Value::list([3, 1, 2].map(|id| Value::map([("id", Value::from(id))])))
        })
        .move_command(
            Signature::new("buy", "").param(Param::new("card", ParamType::Integer)),
            |world, request| {
                world.coins = world.coins.checked_sub(1).ok_or("no coins")?;
                world.journal.push(format!("buy {}", request.number(0)));
                Ok(())
            },
        )
        .checked_intent(
            what("say"),
            |_, request| {
                if request.text(0) == "rude" { Err("mind your manners".into()) } else { Ok(()) }
            },
            |world, request| world.journal.push(request.text(0).to_owned()),
        )
}

/// Adds the task `go`, which fails at once for "nowhere" and is done at once for "here".
pub fn api_with_tasks() -> Api<World> {
    api().task(
        Signature::new("go", "").param(Param::text("to")),
        |world, request, task| match request.text(0) {
            "nowhere" => Progress::Failed("there is no way".to_owned()),
            "here" => Progress::Completed(0.into()),
            place => {
                world.journal.push(format!("go {place}"));
                world.tasks.push(task);
                Progress::Running
            }
        },
        |world, task| {
            let place = world
                .tasks
                .iter()
                .position(|open| *open == task)
                .expect("only a running task is cancelled");
            world.tasks.remove(place);
            world.journal.push("cancel".to_owned());
        },
    )
}

/// `step` says when it starts, ends and is halted, and runs for `ticks` more ticks.
pub const STEP: &str = r#"
action("step", {
  params = { name = { type = "text" }, ticks = { type = "integer", default = 0 }, ok = { type = "boolean", default = true } },
  run = function(ctx, args)
    ctx.world:say(args.name)
    ctx:on_halt(function() ctx.world:say("halt " .. args.name) end)
    for _ = 1, args.ticks do ctx:yield() end
    return args.ok
  end,
})
"#;

/// Expands `@a`, `@a:3` and `@a:3!` into a `step` named a that runs 3 more ticks and (with `!`) fails.
pub fn expand(text: &str) -> String {
    let mut parts = text.split('@');
    let mut expanded = parts.next().unwrap().to_owned();
    for part in parts {
        let end =
            part.find(|c: char| !(c.is_alphanumeric() || ":!".contains(c))).unwrap_or(part.len());
        let (spec, ok) =
            part[..end].strip_suffix('!').map_or((&part[..end], true), |spec| (spec, false));
        let (name, ticks) = spec.split_once(':').unwrap_or((spec, "0"));
        // `@a<weight: 2>` adds fields.
        let (fields, rest) = part[end..]
            .strip_prefix('<')
            .map_or(("", &part[end..]), |rest| rest.split_once('>').unwrap());
        expanded += &format!(
            r#"Action(leaf: "step", args: {{"name": "{name}", "ticks": {ticks}, "ok": {ok}}}, {fields}){rest}"#
        );
    }
    expanded
}

pub const KEYS: &str = r#""n": Number(default: 0), "flag": Bool(default: false), "any": Any()"#;

pub fn tree(root: &str) -> String {
    format!("Tree(format: 1, blackboard: {{{KEYS}}},\nroot: {})", expand(root))
}

pub fn sources(root: &str, script: &str) -> Sources {
    let mut sources = Sources::new();
    sources.insert("trees/main.ron", tree(root));
    sources.insert("scripts/step.lua", STEP);
    sources.insert("scripts/main.lua", script);
    sources
}

pub struct Rig {
    pub api: Api<World>,
    pub sources: Sources,
    pub runtime: Runtime<World>,
    pub agent: AgentId,
    pub world: World,
}

impl Rig {
    pub fn new(root: &str) -> Self {
        Self::with_script(root, "")
    }

    pub fn with_script(root: &str, script: &str) -> Self {
        Self::from(api(), sources(root, script), &Options::default())
    }

    pub fn with_tasks(root: &str, script: &str) -> Self {
        Self::from(api_with_tasks(), sources(root, script), &Options::default())
    }

    /// A whole tree file, and a script.
    pub fn of_tree(api: Api<World>, tree: &str, script: &str) -> Self {
        let mut files = sources("Succeed()", script);
        files.insert("trees/main.ron", expand(tree));
        Self::from(api, files, &Options::default())
    }

    /// Completes the task that has been running longest.
    pub fn complete(&mut self, result: impl Into<Value>) -> &mut Self {
        self.runtime.complete(self.agent, self.world.tasks.remove(0), result).unwrap();
        self
    }

    /// A tree that is one action with this body, which starts on line 2 of scripts/main.lua.
    pub fn action(body: &str) -> Self {
        Self::with_script(
            r#"Action(leaf: "it")"#,
            &format!("action('it', function(ctx, args)\n{body}\nend)"),
        )
    }

    pub fn from(api: Api<World>, sources: Sources, options: &Options) -> Self {
        let project = Project::compile_with(&sources, api.manifest(), options);
        let mut runtime = Runtime::new(&api, &project).unwrap_or_else(|errors| panic!("{errors}"));
        let agent =
            runtime.spawn("main", Spawn::seed(1)).unwrap_or_else(|errors| panic!("{errors}"));
        Self { api, sources, runtime, agent, world: World::default() }
    }

    pub fn tick(&mut self) -> Status {
        self.runtime.tick(self.agent, &mut self.world, TICK)
    }

    /// Ticks, and gives what was said followed by the root's status: `a, halt b = R`.
    pub fn step(&mut self) -> String {
        let status = self.tick();
        assert_eq!(self.runtime.agent(self.agent).fault().map(Fault::to_string), None);
        format!("{} = {}", self.said(), status.to_string()[..1].to_uppercase()).trim().to_owned()
    }

    #[track_caller]
    pub fn expect(&mut self, steps: &[&str]) -> &mut Self {
        let seen: Vec<_> = steps.iter().map(|_| self.step()).collect();
        assert_eq!(seen, steps);
        self
    }

    pub fn said(&mut self) -> String {
        std::mem::take(&mut self.world.journal).join(", ")
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.runtime.set(self.agent, key, value).unwrap();
        self
    }

    pub fn get(&self, key: &str) -> Value {
        self.runtime.agent(self.agent).get(key).unwrap().clone()
    }

    pub fn emit(&mut self, event: &str, payload: impl Into<Value>) -> &mut Self {
        self.runtime.emit(self.agent, event, payload).unwrap();
        self
    }

    pub fn end_turn(&mut self) -> &mut Self {
        self.runtime.end_turn(self.agent, &mut self.world);
        self
    }

    #[track_caller]
    pub fn fault(&mut self) -> Fault {
        assert_eq!(self.tick(), Status::Fault);
        self.runtime.agent(self.agent).fault().unwrap().clone()
    }

    pub fn reload(&mut self, path: &str, text: &str) -> Result<Reloaded, Errors> {
        self.sources.insert(path, text);
        self.runtime.reload(&Project::compile(&self.sources, self.api.manifest()), &mut self.world)
    }

    #[track_caller]
    pub fn edit(&mut self, root: &str) -> String {
        self.reload("trees/main.ron", &tree(root))
            .unwrap_or_else(|errors| panic!("{errors}"))
            .to_string()
    }

    pub fn log(&mut self) -> Vec<String> {
        self.runtime.drain_log().map(|line| line.text).collect()
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// What compiling says of some files, a line each: its code, its message and its help.
pub fn problems(api: &Api<World>, files: &[(&str, &str)]) -> Vec<String> {
    let mut sources = Sources::new();
    for (path, text) in files {
        sources.insert(path, text);
    }
    let project = Project::compile(&sources, api.manifest());
    let found = project.diagnostics().iter().filter(|found| found.code() != "unused-key");
    found
        .map(|found| {
            format!("{}: {}; {}", found.code(), found.message(), found.help().unwrap_or_default())
        })
        .collect()
}

/// Checks that a tree with these keys and this root has just one problem, whose line has `part`.
#[track_caller]
pub fn assert_problem(api: &Api<World>, keys: &str, root: &str, part: &str) {
    let tree = format!("Tree(format: 1, blackboard: {{{keys}}}, root: {root})");
    let found = problems(api, &[("trees/main.ron", &tree)]);
    assert_eq!(found.len(), 1, "{found:#?}");
    assert_has(&found[0], part);
}
