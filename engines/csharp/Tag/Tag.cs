// Tag, in C#. The rules are in engines/game. `Tag FOLDER SEED` prints a game's traces, and the lab can play it.
using System;
using System.Collections.Generic;
using Tickwright;

sealed class Guard
{
    public Agent Agent;
    public (int X, int Y) At;
    public (int X, int Y) Goal;
    public TaskId? Walk;

    public void TakeStep()
    {
        if (!(Walk is TaskId task)) return;
        if (At.X != Goal.X) At.X += Math.Sign(Goal.X - At.X);
        else At.Y += Math.Sign(Goal.Y - At.Y);
        if (At != Goal) return;
        Walk = null;
        Agent.Complete(task, true);
    }
}

sealed class Tag : IRepeatable
{
    readonly Guard[] guards = new Guard[3];
    int steps, tags, shouts;
    bool printsTraces;

    public IReadOnlyList<string> Roles { get; } = new[] { "guard" };
    public double StepSeconds => 0.1;

    (int X, int Y) Runner()
    {
        int lap = steps / 2 % 36;
        int along = lap % 9;
        return (lap / 9) switch { 0 => (1 + along, 1), 1 => (10, 1 + along), 2 => (10 - along, 10), _ => (1, 10 - along) };
    }

    Api Declare() => new Api("tag")
        .Query("runner() -> Vector", "Where the runner is.", call => Value.Vector(Runner().X, Runner().Y))
        .Intent("shout", "Raises the alarm.", call => shouts++)
        .Task("walk_to(place: vector2)", "Walks to a cell.", StartWalking, call => guards[call.Entity].Walk = null)
        .Event("bell", "Calls every guard.")
        .Condition("sees_runner(within: number = 4)", "Whether the runner is so near.", SeesRunner);

    void StartWalking(Call call)
    {
        Guard guard = guards[call.Entity];
        guard.Goal = ((int)call.Arg(0).AsVector.X, (int)call.Arg(0).AsVector.Y);
        guard.Walk = call.Task;
    }

    bool SeesRunner(Call call)
    {
        var at = guards[call.Entity].At;
        return Math.Abs(at.X - Runner().X) + Math.Abs(at.Y - Runner().Y) <= call.Arg(0).AsNumber;
    }

    public void Restart(Agents agents, ulong seed, IReadOnlyList<Player> players) =>
        Begin(agents, seed, players[0].Tree, players[0].Profile);

    void Begin(Agents agents, ulong seed, string tree, Value profile)
    {
        steps = tags = shouts = 0;
        for (uint place = 0; place < guards.Length; place++)
        {
            Agent agent = agents.Spawn(tree, place, seed + place, group: 1, profile: profile);
            if (printsTraces) agent.SetTracing(true);
            guards[place] = new Guard { Agent = agent, At = (3 + 3 * (int)place, 6) };
        }
    }

    public void Step(Agents agents, Standing standing)
    {
        steps++;
        if (steps % 50 == 0)
        {
            foreach (Guard guard in guards) guard.Agent.Emit("bell");
        }
        agents.TickAll(StepSeconds);
        ulong hash = 0;
        foreach (Guard guard in guards)
        {
            if (printsTraces) Console.Write(guard.Agent.Trace());
            guard.TakeStep();
            if (guard.At == Runner()) tags++;
            hash = hash * 144 + (ulong)(guard.At.X * 12 + guard.At.Y);
        }
        standing.SetHash(hash * 1000 + (ulong)tags);
        standing.SetScore(0, tags);
        if (steps >= 200) standing.End(winners: tags >= 250 ? 1u : 0u);
    }

    static int Main(string[] arguments)
    {
        var tag = new Tag();
        using Api api = tag.Declare();
        if (api.ServeLab(tag)) return 0;
        if (arguments.Length != 2)
        {
            Console.Error.WriteLine("usage: Tag FOLDER SEED");
            return 2;
        }
        using var runtime = new Runtime(api, new Project { Folder = arguments[0] });
        tag.printsTraces = true;
        tag.Begin(runtime, ulong.Parse(arguments[1]), "guard", default);
        while (tag.steps < 200) tag.Step(runtime, default);
        Console.Write($"{tag.tags} tags, {tag.shouts} shouts\n");
        return 0;
    }
}
