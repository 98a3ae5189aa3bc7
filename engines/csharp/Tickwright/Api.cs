#nullable enable
using System;
using System.Collections.Generic;

namespace Tickwright
{
    /// <summary>A callback that gives a value.</summary>
    public delegate Value Answers(Call call);

    /// <summary>A callback that changes the game, or refuses to.</summary>
    public delegate void Does(Call call);

    /// <summary>A condition.</summary>
    public delegate bool Decides(Call call);

    /// <summary>A tick of an action.</summary>
    public delegate Status Acts(Call call);

    /// <summary>
    /// What the game offers to trees. A signature is such as `walk_to(place: vector2, speed: number = 2)`. An exception
    /// in a callback faults the agent that called it.
    /// </summary>
    public sealed unsafe class Api : IDisposable
    {
        private readonly List<Code> declared = new List<Code>();

        internal ulong Handle { get; private set; }

        /// <summary>`world` is the name that trees give.</summary>
        public Api(string world)
        {
            using var scratch = Scratch.Begin();
            Native.tw_api_new(Native.AbiVersion, scratch.Text(world), out ulong handle).OrThrow();
            Handle = handle;
        }

        /// <summary>Adds a method of `ctx.world` that only reads.</summary>
        public Api Query(string signature, string doc, Answers run) => Add(Kind.Query, signature, doc, Answering(run));

        /// <summary>Adds a command that applies at once. To refuse it, change nothing.</summary>
        public Api Move(string signature, string doc, Does run) => Add(Kind.Move, signature, doc, Doing(run));

        /// <summary>Adds a command that applies after the tick. `check` may refuse it when it is issued.</summary>
        public Api Intent(string signature, string doc, Does run, Does? check = null) =>
            Add(Kind.Intent, signature, doc, Doing(run), check: Doing(check));

        /// <summary>Adds a command that takes time. Keep <see cref="Call.Task"/>, and complete it later.</summary>
        public Api Task(string signature, string doc, Does start, Does cancel) =>
            Add(Kind.Task, signature, doc, Doing(start, Status.Running), Doing(cancel));

        /// <summary>Declares an event that the game sends. Its parameters describe the payload.</summary>
        public Api Event(string signature, string doc) => Add(Kind.Event, signature, doc, null);

        /// <summary>Describes a map that queries give, for completion.</summary>
        public Api Record(string signature, string doc) => Add(Kind.Record, signature, doc, null);

        /// <summary>Adds a leaf that succeeds or fails.</summary>
        public Api Condition(string signature, string doc, Decides run) =>
            Add(Kind.Condition, signature, doc, call => run(call) ? Status.Success : Status.Failure);

        /// <summary>Adds a leaf that may take many ticks. `halt` is called if it is stopped while running.</summary>
        public Api Action(string signature, string doc, Acts run, Does? halt = null) =>
            Add(Kind.Action, signature, doc, run, Doing(halt));

        /// <summary>Adds a leaf that gives a list of things to choose from.</summary>
        public Api Items(string signature, string doc, Answers run) => Add(Kind.Items, signature, doc, Answering(run));

        /// <summary>Adds a leaf that gives a number for <see cref="Call.Item"/>, or nil to rule it out.</summary>
        public Api Score(string signature, string doc, Answers run) => Add(Kind.Score, signature, doc, Answering(run));

        /// <summary>Gives the text of data/worlds/NAME.ron, by which the editor knows your game while it is not running.</summary>
        public string Manifest()
        {
            Native.tw_api_manifest(Handle, out IntPtr text).OrThrow();
            return text.ToText() ?? "";
        }

        /// <summary>
        /// Call it first thing in Main. If the lab has started this process, it plays the lab's games and gives true, and
        /// you should then exit.
        /// </summary>
        public bool ServeLab(IRepeatable game)
        {
            using var scratch = Scratch.Begin();
            using var host = NewHost();
            RawRepeatable repeatable = host.Repeat(game, scratch);
            Native.tw_serve_lab(Handle, host.Pointer, &repeatable, out Flag hasServed).OrThrow();
            return hasServed != Flag.No;
        }

        /// <summary>Runtimes that were opened with it go on working.</summary>
        public void Dispose()
        {
            if (Handle != 0) Native.tw_api_free(Handle).OrThrow();
            Handle = 0;
        }

        internal Host NewHost() => new Host(declared.ToArray());

        private static Acts Answering(Answers run) => call =>
        {
            call.Answer(run(call));
            return Status.Success;
        };

        private static Acts? Doing(Does? run, Status status = Status.Success)
        {
            if (run == null) return null;
            return call =>
            {
                run(call);
                return status;
            };
        }

        private Api Add(Kind kind, string signature, string doc, Acts? run, Acts? stop = null, Acts? check = null)
        {
            using var scratch = Scratch.Begin();
            var declaration = new RawDeclaration
            {
                Kind = kind,
                Signature = scratch.Text(signature),
                Doc = scratch.Text(doc),
                Run = run == null ? IntPtr.Zero : Host.RunPointer,
                Stop = stop == null ? IntPtr.Zero : Host.StopPointer,
                Check = check == null ? IntPtr.Zero : Host.CheckPointer,
                User = (IntPtr)declared.Count,
            };
            Native.tw_api_declare(Handle, &declaration).OrThrow();
            declared.Add(new Code { Run = run, Stop = stop, Check = check });
            return this;
        }
    }
}
