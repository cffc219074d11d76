# The sounds that play, added to SDL_mixer's output on its own thread. That thread never waits for Python,
# so a long step is not heard. SDL_mixer's own channels have no pitch, and change volume with a click.

from cpython.pythread cimport (
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)
from libc.stdint cimport int16_t, uintptr_t

cdef enum:
    MOST_VOICES = 128
    MIX_BLOCK = 2048


cdef struct VoiceState:
    const void* samples
    Py_ssize_t frames
    bint loop, paused, ended
    double position
    # Python sets what is wanted. The second of each pair follows the first, which avoids clicks.
    double pitch, pitch_now, left, left_now, right, right_now, goal, level
    double fade_step


cdef struct MixState:
    PyThread_type_lock lock
    VoiceState* voices[MOST_VOICES]
    int count, channels
    bint floats
    double glide


cdef class Voice:
    """One playing of `samples`, an array of frames in the device's format. It starts at frame `position`."""

    cdef VoiceState state
    cdef readonly object samples

    def __init__(self, samples, double position, bint loop):
        cdef Buffer found = buffer_of(samples, samples.itemsize)
        self.samples, self.state.samples, self.state.frames = samples, found.data, found.length
        self.state.position = math.fmod(position, found.length) if loop and found.length else position
        self.state.loop, self.state.ended = loop, not 0 <= self.state.position < found.length

    def steer(self, double left, double right, double pitch, bint loop):
        """Set the gains and the speed. The first call sets them at once."""
        self.state.left, self.state.right, self.state.pitch, self.state.loop = left, right, pitch, loop
        if not self.state.pitch_now:
            self.state.left_now, self.state.right_now, self.state.pitch_now = left, right, pitch

    def fade(self, double goal, double frames, bint pause=False):
        """Fade to 0 or 1, at a rate that takes `frames` for the whole way. At 0 it ends, or is paused."""
        self.state.fade_step, self.state.paused, self.state.goal = 1 / max(frames, 1.0), pause, goal

    @property
    def ended(self):
        return self.state.ended or not (self.state.goal or self.state.level or self.state.paused)


cdef class Mix:
    """The voices that play. `callback` and `data` are the arguments of Mix_RegisterEffect."""

    cdef MixState state
    cdef readonly tuple voices
    cdef readonly uintptr_t callback, data

    def __cinit__(self, int channels, bint floats, double glide):
        self.state.lock = PyThread_allocate_lock()
        if not self.state.lock:
            raise MemoryError
        self.voices = ()
        self.state.channels, self.state.floats, self.state.glide = channels, floats, glide
        self.callback, self.data = <uintptr_t>&mix_voices, <uintptr_t>&self.state

    def __dealloc__(self):
        if self.state.lock:
            PyThread_free_lock(self.state.lock)

    def set_voices(self, voices):
        """The old voices are let go only once the audio thread cannot be reading them."""
        cdef tuple kept = tuple(voices)[-MOST_VOICES:]
        cdef VoiceState* states[MOST_VOICES]
        cdef Voice voice
        cdef int count = 0
        for voice in kept:
            states[count] = &voice.state
            count += 1
        PyThread_acquire_lock(self.state.lock, WAIT_LOCK)
        self.state.voices, self.state.count = states, count
        PyThread_release_lock(self.state.lock)
        self.voices = kept


cdef inline double sample_at(const void* samples, Py_ssize_t index, bint floats) noexcept nogil:
    return (<const float*>samples)[index] if floats else (<const int16_t*>samples)[index]


cdef void mix_voices(int channel, uint8_t* stream, int length, void* data) noexcept nogil:
    """Sum a block at a time, and clip only the total."""
    cdef MixState* mix = <MixState*>data
    cdef double total[MIX_BLOCK]
    cdef int size = 4 if mix.floats else 2
    cdef int remaining = length // size
    cdef int count, index
    PyThread_acquire_lock(mix.lock, WAIT_LOCK)
    while remaining >= mix.channels:
        count = min(remaining, MIX_BLOCK) // mix.channels * mix.channels
        for index in range(count):
            total[index] = sample_at(stream, index, mix.floats)
        for index in range(mix.count):
            add_voice(mix, mix.voices[index], total, count // mix.channels)
        for index in range(count):
            if mix.floats:
                (<float*>stream)[index] = min(max(total[index], -1.0), 1.0)
            else:
                (<int16_t*>stream)[index] = <int16_t>min(max(total[index], -32768.0), 32767.0)
        stream += count * size
        remaining -= count
    PyThread_release_lock(mix.lock)


cdef void add_voice(MixState* mix, VoiceState* voice, double* total, int frames) noexcept nogil:
    cdef Py_ssize_t before, after
    cdef double envelope, gain, first, second
    cdef int frame, channel, channels = mix.channels
    for frame in range(frames):
        if voice.ended or not (voice.goal or voice.level):
            return
        voice.level = min(max(voice.goal, voice.level - voice.fade_step), voice.level + voice.fade_step)
        voice.pitch_now += (voice.pitch - voice.pitch_now) * mix.glide
        voice.left_now = glide_to(voice.left_now, voice.left, mix.glide)
        voice.right_now = glide_to(voice.right_now, voice.right, mix.glide)
        envelope = voice.level * (2 - voice.level)
        before = <Py_ssize_t>voice.position
        after = before + 1 if before + 1 < voice.frames else (0 if voice.loop else before)
        for channel in range(channels):
            if channels == 1 or channel > 1:
                gain = max(voice.left_now, voice.right_now)
            else:
                gain = voice.right_now if channel else voice.left_now
            first = sample_at(voice.samples, before * channels + channel, mix.floats)
            second = sample_at(voice.samples, after * channels + channel, mix.floats)
            total[frame * channels + channel] += (
                envelope * gain * (first + (second - first) * (voice.position - before))
            )
        voice.position += voice.pitch_now
        if voice.position >= voice.frames:
            voice.position = math.fmod(voice.position, voice.frames)
            voice.ended = not voice.loop


cdef inline double glide_to(double value, double goal, double share) noexcept nogil:
    """It arrives in the end, since numbers that only come close to 0 are slow to multiply."""
    return value + (goal - value) * share if math.fabs(goal - value) > 1e-6 else goal
