using System;
using System.Threading;
using Tickwright;

static class Door
{
    static void Main(string[] arguments)
    {
        using var api = new Api("house");
        api.Intent("knock(times: integer)", "Knocks on the door.", call => Console.WriteLine($"knock {call.Arg(0).AsNumber}"));

        using var runtime = new Runtime(api, new Project { Folder = "ai" }, watches: true);
        Agent visitor = runtime.Spawn("door", entity: 1, seed: 1);
        if (arguments.Length > 0) runtime.Listen(arguments[0], Environment.GetEnvironmentVariable("TICKWRIGHT_TOKEN"));

        while (true)
        {
            visitor.Tick(0.05);
            runtime.Update();
            while (runtime.NextLog(out _) is string line) Console.WriteLine(line);
            Thread.Sleep(50);
        }
    }
}
