// The structs of tickwright.h, field for field. The library fills in some that nothing here assigns.
#nullable enable
#pragma warning disable CS0649
using System;
using System.Runtime.InteropServices;

namespace Tickwright
{
    /// <summary>C's bool, which is one byte.</summary>
    internal enum Flag : byte { No, Yes }

    internal enum Kind { Query, Move, Intent, Task, Event, Record, Condition, Action, Items, Score }

    [StructLayout(LayoutKind.Explicit, Size = 32)]
    internal unsafe struct RawValue
    {
        [FieldOffset(0)] public ValueKind Kind;
        [FieldOffset(4)] public uint Count;
        [FieldOffset(8)] public ulong Entity;
        [FieldOffset(8)] public void* Pointer;
        [FieldOffset(8)] public double X;
        [FieldOffset(16)] public double Y;
        [FieldOffset(24)] public double Z;
    }

    internal unsafe struct RawCall
    {
        public IntPtr Game;
        public IntPtr User;
        public ulong Entity;
        public RawValue* Args;
        public uint ArgCount;
        public Flag IsStarting;
        public TaskId Task;
    }

    internal unsafe struct RawDeclaration
    {
        public Kind Kind;
        public byte* Signature;
        public byte* Doc;
        public IntPtr Run;
        public IntPtr Stop;
        public IntPtr Check;
        public IntPtr User;
    }

    internal unsafe struct RawFile
    {
        public byte* Path;
        public byte* Bytes;
        public UIntPtr Size;
    }

    internal unsafe struct RawProject
    {
        public byte* Folder;
        public RawFile* Files;
        public UIntPtr FileCount;
    }

    internal struct RawOptions
    {
        public RawProject Project;
        public IntPtr Game;
        public uint Threads;
        public Flag Watches;
    }

    internal unsafe struct RawSpawning
    {
        public byte* Tree;
        public ulong Entity;
        public ulong Seed;
        public ulong Group;
        public byte* Name;
        public RawValue* Profile;
    }

    internal unsafe struct RawShape
    {
        public Form Form;
        public uint Colour;
        public float X, Y, X2, Y2, Size;
        public Flag IsActor;
        public ulong Entity;
        public byte* Text;
    }

    internal struct RawPlayer
    {
        public IntPtr Tree;
        public RawValue Profile;
    }

    internal unsafe struct RawStanding
    {
        public const int MostRoles = 8;
        public ulong Hash;
        public Flag IsOver;
        public Flag IsDraw;
        public uint Winners;
        public fixed double Scores[MostRoles];
    }

    internal unsafe struct RawRepeatable
    {
        public byte** Roles;
        public uint RoleCount;
        public double StepSeconds;
        public IntPtr Restart;
        public IntPtr Step;
    }
}
