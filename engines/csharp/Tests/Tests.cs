// A console program, so that it runs on dotnet and on Mono with no packages. It is given a folder to write in.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text;
using Tickwright;
using Entry = System.Collections.Generic.KeyValuePair<Tickwright.Value, Tickwright.Value>;

sealed class Tests : IDisposable
{
    readonly Api api = new Api("test");
    readonly List<Value> numbers = new List<Value> { 5, 2, 9 };
    Runtime runtime = null!;
    TaskId task;
    double paid;
    int cancels, halts, runs;

    Tests()
    {
        api.Query("echo(what: any)", "", call => call.Arg(0))
            .Query("ask", "", call => call.Refuse("not today"))
            .Query("crash", "", call => throw new InvalidOperationException("the game broke"))
            .Query("reenter", "", call => runtime.Find(7).Tick(0) == Status.Success)
            .Move("pay(amount: number)", "", call => paid += call.Arg(0).AsNumber)
            .Intent("beg", "", call => paid = -1, check: call => call.Refuse("no begging"))
            .Intent("go(pace: \"walk\"|\"run\", to: vector2)", "", call => runs += call.Arg(0).AsText == "run" ? 1 : 0)
            .Intent("crash_later", "", call => throw new InvalidOperationException("the game broke"))
            .Task("travel", "", call => task = call.Task, call => cancels++)
            .Event("enough", "")
            .Action("count(by: number = 1)", "", Count, call => halts++)
            .Items("numbers", "", call => Value.List(numbers))
            .Score("smallest", "", call => -call.Item.AsNumber);
    }

    public void Dispose()
    {
        api.Dispose();
        runtime?.Dispose();
    }

    // Counts its ticks in memory and in a key, pays on the first, and ends on the event "enough".
    static Status Count(Call call)
    {
        call.Remember("ticks", call.Recall("ticks").AsNumber + call.Arg(0).AsNumber);
        call.Set("n", call.Recall("ticks"));
        if (call.IsStarting) Expect(call.Command("pay", new[] { call.Profile()["fee"] }) == Status.Success);
        if (call.Clock().Time >= 2 && call.Random() < 1 && call.Get("n").AsNumber > 0) call.Emit("enough");
        return call.Event("enough").AsBool ? Status.Success : Status.Running;
    }

    static void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"the expectation on line {line} does not hold");
    }

    static void Refused(string words, Action work, [CallerLineNumber] int line = 0)
    {
        try
        {
            work();
        }
        catch (TickwrightException error) when (error.Message.Contains(words))
        {
            return;
        }
        Expect(false, line);
    }

    static string Lua(string code) => $"Action(lua: \"{code}\")";

    static Project ProjectOf(string root, string keys = "") => new Project
    {
        Files = { ["trees/t.ron"] = Encoding.UTF8.GetBytes($"Tree(format: 1, blackboard: {{{keys}}}, root: {root})") },
    };

    Agent Running(string root, string keys = "", uint threads = 1)
    {
        runtime?.Dispose();
        runtime = new Runtime(api, ProjectOf(root, keys), threads: threads);
        return runtime.Spawn("t", 7, 1, name: "Seven", profile: Value.Map(new[] { new Entry("fee", 3) }));
    }

    void ValuesGoThroughLuaAndComeBack()
    {
        Agent agent = Running(Lua("bb.back = world:echo(bb.given)"), "\"given\": Any(), \"back\": Any()");
        string longText = new string('é', 20_000);
        var items = new Value[] { true, "é\0x", Value.Vector(1, 2, 3), Value.Entity(ulong.MaxValue - 1), longText };
        agent.Set("given", Value.Map(new[] { new Entry(17, 0.5), new Entry("items", Value.List(items)) }));
        Expect(agent.Tick(1) == Status.Success);
        Value back = agent.Get("back");
        IReadOnlyList<Value> list = back["items"].Items;
        Expect(back.Entries[0].Key.AsEntity == 17 && back.Entries[0].Value.AsNumber == 0.5);
        Expect(list[0].AsBool && list[1].AsText == "é\0x" && list[2].AsVector == (1, 2, 3));
        Expect(list[3].AsEntity == ulong.MaxValue - 1 && list[4].AsText == longText);

        items[0] = Value.List(items);
        Refused("contains itself", () => agent.Set("given", items[0]));
        for (int number = 0; number < 3000; number++)
        {
            agent.Set("given", $"text {number % 1500}");
            Expect(agent.Get("given").AsText == $"text {number % 1500}");
        }
    }

    void MistakesThrowWithTheirCause()
    {
        Agent old = Running("Succeed()");
        Agent agent = Running("Succeed()");
        Refused("has been closed", () => old.Tick(0));
        Refused("not that of a runtime", () => default(Agent).Halt());
        Refused("no key `gone`", () => agent.Get("gone"));
        Refused("not a type", () => api.Event("go(to: place)", ""));
        Refused("nowhere", () => new Runtime(api, new Project { Folder = "nowhere" }));
        Refused("trees/t.ron", () => runtime.Reload(ProjectOf("Nonsense(")));
        Expect(agent.Tick(0) == Status.Success && !agent.IsPaused() && api.Manifest().Contains("\"travel\""));
        agent.Despawn();
        Refused("despawned", agent.EndTurn);
    }

    void AnExceptionIsAFaultAndARefusalIsNot()
    {
        Expect(Running(Lua("return select(2, world:ask()) == 'not today' and not world:beg()")).Tick(1) == Status.Success);
        var log = new List<string>();
        while (runtime.NextLog(out LogKind kind) is string line) log.Add($"{kind} {line}");
        Expect(paid == 0 && log.Any(line => line.StartsWith("Refusal") && line.Contains("no begging")));
        foreach (var (call, words) in new[] { ("crash", "the game broke"), ("crash_later", "the game broke"), ("reenter", "in use") })
        {
            Agent agent = Running(Lua($"world:{call}()"));
            Expect(agent.Tick(1) == Status.Fault && agent.Fault()!.Contains(words));
            agent.Reset();
            Expect(agent.Fault() == null);
        }
    }

    void LeavesHaveWhatCtxHas()
    {
        Agent agent = Running("Action(leaf: \"count\", args: {\"by\": 2})", "\"n\": Number()");
        // Only the runtime now keeps the callbacks alive.
        api.Dispose();
        GC.Collect();
        for (int tick = 0; tick < 3; tick++) Expect(agent.Tick(1) == Status.Running);
        Expect(agent.Tick(1) == Status.Success && agent.Get("n").AsNumber == 8 && paid == 3 && halts == 0);
        agent.Reset();
        Expect(agent.Tick(1) == Status.Running);
        agent.Halt();
        Expect(halts == 1);
    }

    void ATaskOutlastsASavedGame()
    {
        const string root = "Action(leaf: \"travel\", into: \"n\")";
        const string keys = "\"n\": Number(scope: Group)";
        Agent agent = Running(root, keys);
        Expect(agent.Tick(1) == Status.Running);
        agent.SetGroup(5);
        Refused("cancelled", () => agent.Complete(task));
        Expect(cancels == 1 && agent.Tick(1) == Status.Running);
        string saved = runtime.Save();
        Running(root, keys);
        runtime.Restore(saved);
        agent = runtime.Find(7);
        agent.Complete(task, 42);
        Expect(agent.Tick(1) == Status.Success && runtime.Spawn("t", 8, 1, group: 5).Get("n").AsNumber == 42);
        agent.Tick(1);
        agent.Fail(task, "lost");
        Expect(agent.Tick(1) == Status.Failure);
    }

    void TheRecorderKeepsAFaultAndThePicture(string folder)
    {
        Agent agent = Running(Lua("world:crash()"));
        runtime.Record(10, onlyChosen: true);
        agent.SetRecorded(true);
        Expect(runtime.WriteRecording(folder, "fault", onlyAfterFault: true) == null);
        runtime.Show(4, 4, new[] { Shape.Circle(1, 1, 0.5f, 0xff0000).OfAgent(7), Shape.Label(2, 2, "The gate", 1, 0) });
        agent.Tick(1);
        string recording = File.ReadAllText(runtime.WriteRecording(folder, "fault", onlyAfterFault: true)!);
        Expect(recording.Contains("the game broke") && recording.Contains("The gate"));
    }

    void CallbacksRunOnManyThreads()
    {
        Running(Lua("bb.n = world:echo('n' .. ctx.entity)"), "\"n\": Any()", threads: 2);
        Agent[] crowd = Enumerable.Range(100, 500).Select(entity => runtime.Spawn("t", (ulong)entity, 1)).ToArray();
        runtime.TickAll(1);
        for (int place = 0; place < crowd.Length; place++) Expect(crowd[place].Get("n").AsText == $"n{100 + place}");
    }

    void ASteadyTickMakesNoGarbage()
    {
        const string pick = "PickBest(list: \"numbers\", score: \"smallest\", into: \"n\", child: Succeed())";
        string go = Lua("world:ask() world:go(world:echo('run'), vec(bb.n, 1))");
        Agent agent = Running($"Sequence(children: [{pick}, {go}, Action(leaf: \"travel\")])", "\"n\": Number()");
        long GarbageOf(Action work)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int frame = 0; frame < 1000; frame++) work();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Action playFrame = () =>
        {
            agent.Set("n", agent.Get("n").AsNumber + 1);
            agent.Emit("enough");
            if (agent.Tick(0.1) == Status.Running) agent.Complete(task, "there");
            runtime.Update();
        };
        GarbageOf(playFrame);
        Expect(GarbageOf(playFrame) == 0 && runs == 1000 && agent.Get("n").AsNumber == 3);
        // This shows that garbage would have been seen.
        Expect(GarbageOf(() => agent.Trace().Insert(0, "new")) > 0);
    }

    static void Main(string[] arguments)
    {
        var all = new Action<Tests>[]
        {
            tests => tests.ValuesGoThroughLuaAndComeBack(),
            tests => tests.MistakesThrowWithTheirCause(),
            tests => tests.AnExceptionIsAFaultAndARefusalIsNot(),
            tests => tests.LeavesHaveWhatCtxHas(),
            tests => tests.ATaskOutlastsASavedGame(),
            tests => tests.TheRecorderKeepsAFaultAndThePicture(arguments[0]),
            tests => tests.CallbacksRunOnManyThreads(),
            tests => tests.ASteadyTickMakesNoGarbage(),
        };
        foreach (Action<Tests> test in all)
        {
            using var tests = new Tests();
            test(tests);
        }
        Console.WriteLine($"{all.Length} tests passed");
    }
}
