#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Tickwright
{
    /// <summary>Ahead-of-time compilers look for an attribute of this name, in any namespace.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    /// <summary>The callbacks of one declaration.</summary>
    internal sealed class Code
    {
        public Acts? Run, Stop, Check;
    }

    /// <summary>
    /// What the library's `game` pointer stands for. The library calls only static methods, since ahead-of-time compilers
    /// can give it no others, and these find the game's delegates from here. No exception leaves one.
    /// </summary>
    internal sealed unsafe class Host : IDisposable
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate Status Callback(RawCall* call);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate Flag RestartCallback(IntPtr game, ulong runtime, ulong seed, RawPlayer* players);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate Flag StepCallback(IntPtr game, ulong runtime, RawStanding* standing);

        /// <summary>A function pointer lasts only as long as its delegate.</summary>
        private static readonly List<Delegate> Kept = new List<Delegate>();

        public static readonly IntPtr RunPointer = Keep<Callback>(Run);
        public static readonly IntPtr StopPointer = Keep<Callback>(Stop);
        public static readonly IntPtr CheckPointer = Keep<Callback>(Check);
        private static readonly IntPtr RestartPointer = Keep<RestartCallback>(Restart);
        private static readonly IntPtr StepPointer = Keep<StepCallback>(Step);

        private readonly Code[] declared;
        private GCHandle handle;
        private IRepeatable? game;
        private Agents? agents;

        public Host(Code[] declared)
        {
            this.declared = declared;
            handle = GCHandle.Alloc(this);
        }

        public IntPtr Pointer => GCHandle.ToIntPtr(handle);

        public void Dispose() => handle.Free();

        public RawRepeatable Repeat(IRepeatable repeatable, Scratch scratch)
        {
            game = repeatable;
            var roles = (byte**)scratch.Take<IntPtr>(game.Roles.Count);
            for (int role = 0; role < game.Roles.Count; role++) roles[role] = scratch.Text(game.Roles[role]);
            return new RawRepeatable
            {
                Roles = roles,
                RoleCount = (uint)game.Roles.Count,
                StepSeconds = game.StepSeconds,
                Restart = RestartPointer,
                Step = StepPointer,
            };
        }

        private static IntPtr Keep<T>(T callback) where T : Delegate
        {
            Kept.Add(callback);
            return Marshal.GetFunctionPointerForDelegate(callback);
        }

        private static Host Of(IntPtr game) => (Host)GCHandle.FromIntPtr(game).Target;

        private static Code CodeOf(RawCall* call) => Of(call->Game).declared[(int)call->User];

        [MonoPInvokeCallback(typeof(Callback))]
        private static Status Run(RawCall* call) => Enter(call, CodeOf(call).Run!);

        [MonoPInvokeCallback(typeof(Callback))]
        private static Status Stop(RawCall* call) => Enter(call, CodeOf(call).Stop!);

        [MonoPInvokeCallback(typeof(Callback))]
        private static Status Check(RawCall* call) => Enter(call, CodeOf(call).Check!);

        private static Status Enter(RawCall* raw, Acts code)
        {
            bool isRefused = false;
            try
            {
                Status status = code(new Call(raw, &isRefused));
                return isRefused ? Status.Failure : status;
            }
            catch (Exception error)
            {
                using var scratch = Scratch.Begin();
                Native.tw_answer(raw, scratch.Value(error.ToString()));
                return Status.Fault;
            }
        }

        [MonoPInvokeCallback(typeof(RestartCallback))]
        private static Flag Restart(IntPtr pointer, ulong runtime, ulong seed, RawPlayer* given)
        {
            try
            {
                Host host = Of(pointer);
                var players = new Player[host.game!.Roles.Count];
                for (int role = 0; role < players.Length; role++)
                {
                    players[role] = new Player(given[role].Tree.ToText() ?? "", Value.From(given[role].Profile));
                }
                host.agents = new Agents { Handle = runtime };
                host.game.Restart(host.agents, seed, players);
                return Flag.Yes;
            }
            catch (Exception error)
            {
                return Report(error);
            }
        }

        [MonoPInvokeCallback(typeof(StepCallback))]
        private static Flag Step(IntPtr pointer, ulong runtime, RawStanding* standing)
        {
            try
            {
                Host host = Of(pointer);
                host.game!.Step(host.agents!, new Standing(standing));
                return Flag.Yes;
            }
            catch (Exception error)
            {
                return Report(error);
            }
        }

        private static Flag Report(Exception error)
        {
            using var scratch = Scratch.Begin();
            Native.tw_set_error(scratch.Text(error.ToString()));
            return Flag.No;
        }
    }
}
