#nullable enable
using System;
using System.Collections.Generic;

namespace Tickwright
{
    /// <summary>What a line of the log is about.</summary>
    public enum LogKind
    {
        /// <summary>A script has printed it.</summary>
        Print,
        /// <summary>The game has refused a command.</summary>
        Refusal,
        /// <summary>An agent has faulted.</summary>
        Fault,
        /// <summary>A watched folder has been reloaded, or could not be.</summary>
        Reload,
    }

    /// <summary>Runs a project's trees. Any thread may use it, but only one at a time. It lasts until it is disposed of.</summary>
    public sealed unsafe class Runtime : Agents, IDisposable
    {
        private readonly Host host;

        /// <summary>
        /// Loads a project, and throws if a script has an error. If it `watches`, <see cref="Update"/> reloads the folder
        /// when it changes. With more than one thread, <see cref="Agents.TickAll"/> calls queries and leaves on them all.
        /// </summary>
        public Runtime(Api api, Project project, bool watches = false, uint threads = 1)
        {
            using var scratch = Scratch.Begin();
            var options = new RawOptions { Project = project.ToRaw(scratch), Threads = threads, Watches = watches.ToFlag() };
            host = api.NewHost();
            options.Game = host.Pointer;
            Flag hasOpened = Native.tw_open(api.Handle, &options, out ulong handle);
            if (hasOpened == Flag.No) host.Dispose();
            hasOpened.OrThrow();
            Handle = handle;
        }

        /// <summary>Closes it. Its agents are dropped without being halted.</summary>
        public void Dispose()
        {
            if (Handle == 0) return;
            Native.tw_close(Handle).OrThrow();
            Handle = 0;
            host.Dispose();
        }

        /// <summary>Takes up new files. If they have an error, it throws and nothing changes.</summary>
        public void Reload(Project project)
        {
            using var scratch = Scratch.Begin();
            RawProject raw = project.ToRaw(scratch);
            Native.tw_reload(Handle, &raw).OrThrow();
        }

        /// <summary>Call it once a frame, after ticking. It reloads a watched folder, and talks to an attached editor.</summary>
        public void Update() => Native.tw_update(Handle).OrThrow();

        /// <summary>Takes the oldest line of the log, or gives null if there are no more.</summary>
        public string? NextLog(out LogKind kind)
        {
            Native.tw_next_log(Handle, out kind, out IntPtr text).OrThrow();
            return text.ToText();
        }

        /// <summary>Gives a text that holds every agent and group.</summary>
        public string Save()
        {
            Native.tw_save(Handle, out IntPtr text).OrThrow();
            return text.ToText() ?? "";
        }

        /// <summary>Puts saved agents in place of its own. If the save is damaged, it throws and nothing changes.</summary>
        public void Restore(string saved)
        {
            using var scratch = Scratch.Begin();
            Native.tw_restore(Handle, scratch.Text(saved)).OrThrow();
        }

        /// <summary>Keeps the last so many seconds of all agents, or of chosen ones. With 0 seconds it stops.</summary>
        public void Record(double seconds, uint mostBytes = 16 << 20, bool onlyChosen = false) =>
            Native.tw_record(Handle, seconds, (UIntPtr)mostBytes, onlyChosen.ToFlag()).OrThrow();

        /// <summary>
        /// Writes NAME.recording in a folder, and gives its path. With `onlyAfterFault`, it writes nothing and gives null
        /// unless an agent has faulted since the last such call.
        /// </summary>
        public string? WriteRecording(string folder, string name, bool onlyAfterFault = false)
        {
            using var scratch = Scratch.Begin();
            Flag waits = onlyAfterFault.ToFlag();
            Native.tw_write_recording(Handle, scratch.Text(folder), scratch.Text(name), waits, out IntPtr path).OrThrow();
            return path.ToText();
        }

        /// <summary>
        /// Lets the editor attach, and gives the port. The address must be loopback unless `isOpen`. Whoever has the token
        /// can run Lua in your game.
        /// </summary>
        public ushort Listen(string address, string? token, bool isOpen = false)
        {
            using var scratch = Scratch.Begin();
            Native.tw_listen(Handle, scratch.Text(address), scratch.Text(token), isOpen.ToFlag(), out ushort port).OrThrow();
            return port;
        }

        /// <summary>Shows the game to the editor and the recorder. Call it about ten times a second.</summary>
        public void Show(float width, float height, IReadOnlyList<Shape> shapes)
        {
            using var scratch = Scratch.Begin();
            RawShape* raw = scratch.Take<RawShape>(shapes.Count);
            for (int place = 0; place < shapes.Count; place++) raw[place] = shapes[place].ToRaw(scratch);
            Native.tw_show(Handle, width, height, raw, (UIntPtr)shapes.Count).OrThrow();
        }

        /// <summary>After <see cref="Listen"/>, drops its agents and begins a game that the editor can rewind.</summary>
        public void Restart(IRepeatable game, ulong seed)
        {
            using var scratch = Scratch.Begin();
            RawRepeatable repeatable = host.Repeat(game, scratch);
            Native.tw_restart(Handle, &repeatable, seed).OrThrow();
        }

        /// <summary>Takes a step of that game, unless the editor has paused it, and then updates. Call it each frame.</summary>
        public void Step() => Native.tw_step(Handle).OrThrow();
    }
}
