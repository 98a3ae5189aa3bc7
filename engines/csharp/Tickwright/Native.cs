#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Tickwright
{
    /// <summary>The functions of tickwright.h, which documents them. Nothing here needs marshalling.</summary>
    internal static unsafe class Native
    {
        public const uint AbiVersion = 1;
        private const string Library = "tickwright";
        private const CallingConvention Cdecl = CallingConvention.Cdecl;

        public static Flag ToFlag(this bool isSet) => isSet ? Flag.Yes : Flag.No;

        public static string? ToText(this IntPtr text) => Marshal.PtrToStringUTF8(text);

        /// <summary>Throws the library's error, if the call that gave this result has failed.</summary>
        public static void OrThrow(this Flag hasWorked)
        {
            if (hasWorked == Flag.No) throw new TickwrightException(tw_last_error().ToText() ?? "");
        }

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr tw_last_error();
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void tw_set_error(byte* message);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_api_new(uint abiVersion, byte* world, out ulong api);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_api_declare(ulong api, RawDeclaration* declaration);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_api_manifest(ulong api, out IntPtr text);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_api_free(ulong api);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_answer(RawCall* call, RawValue* value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_call_get(RawCall* call, byte* key, RawValue* value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_call_set(RawCall* call, byte* key, RawValue* value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_call_recall(RawCall* call, byte* name, RawValue* value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_call_remember(RawCall* call, byte* name, RawValue* value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_call_event(RawCall* call, byte* name, RawValue* value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_call_emit(RawCall* call, byte* name, RawValue* payload, Flag toGroup);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_call_profile(RawCall* call, RawValue* value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_call_clock(RawCall* call, out double time, out double dt);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_call_random(RawCall* call, out double number);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_call_command(RawCall* call, byte* name, RawValue* args, uint count, out Status status);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_open(ulong api, RawOptions* options, out ulong runtime);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_close(ulong runtime);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_reload(ulong runtime, RawProject* project);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_update(ulong runtime);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_next_log(ulong runtime, out LogKind kind, out IntPtr text);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_spawn(ulong runtime, RawSpawning* spawning, out Agent agent);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_find(ulong runtime, ulong entity, out Agent agent);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_despawn(Agent agent);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_tick(Agent agent, double seconds, out Status status);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_tick_all(ulong runtime, double seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_halt(Agent agent);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_end_turn(Agent agent);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_reset(Agent agent);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_get(Agent agent, byte* key, RawValue* value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_set(Agent agent, byte* key, RawValue* value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_set_group(Agent agent, ulong group);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_emit(Agent agent, byte* name, RawValue* payload);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_complete(Agent agent, TaskId task, RawValue* result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_fail(Agent agent, TaskId task, byte* reason);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_fault(Agent agent, out IntPtr text);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_set_tracing(Agent agent, Flag isOn);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_trace(Agent agent, out IntPtr text);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_save(ulong runtime, out IntPtr text);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_restore(ulong runtime, byte* saved);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_record(ulong runtime, double seconds, UIntPtr bytes, Flag onlyChosen);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_set_recorded(Agent agent, Flag isRecorded);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_write_recording(ulong runtime, byte* folder, byte* name, Flag onlyAfterFault, out IntPtr path);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_listen(ulong runtime, byte* address, byte* token, Flag isOpen, out ushort port);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_is_paused(Agent agent, out Flag isPaused);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_select(Agent agent);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_show(ulong runtime, float width, float height, RawShape* shapes, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_restart(ulong runtime, RawRepeatable* repeatable, ulong seed);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_step(ulong runtime);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Flag tw_serve_lab(ulong api, IntPtr game, RawRepeatable* repeatable, out Flag hasServed);
    }
}
