"""Explicit vectors for the kernels: sixteen float32 lanes with `+`, `-`, `*` and `/`.

They are LLVM's portable vector type, which becomes one AVX-512 register, two AVX ones or four
NEON ones. Kernels see a matrix row as a sequence of them, so rows are padded to whole vectors:

    x, y = row(matrix, i), row(matrix, j)
    products = splat(0)
    for part in range(parts(matrix)):
        products += x[part] * y[part]
    dot = total(products)
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features
from numba.extending import models, overload, register_model

from engine.runtime.compiled import inlined

LANES = 16
_BYTES = 4 * LANES
_REGISTERS = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)

# numba supplies an intrinsic's first parameter itself, which its type hints do not say.
intrinsic: Callable[[Callable[..., Any]], Any] = extending.intrinsic


def padded_zeros(rows: int, columns: int) -> np.ndarray:
    """A float32 matrix that `row` can address: each row is whole, aligned vectors."""
    width = -(-columns // LANES) * LANES
    memory = np.zeros(rows * width + LANES, np.float32)
    skip = -memory.ctypes.data % _BYTES // 4
    return memory[skip : skip + rows * width].reshape(rows, width)


@inlined
def parts(matrix: np.ndarray) -> int:
    """How many vectors make up a row."""
    return matrix.shape[1] // LANES


class _Vector(types.Type):
    def __init__(self, lanes: int) -> None:
        super().__init__(name=f"float32x{lanes}")
        self.llvm = ir.VectorType(ir.FloatType(), lanes)


_vector = _Vector(LANES)
register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm))


def _makers(vector: _Vector) -> tuple[Any, Any, Any]:
    pointer, llvm = types.CPointer(vector), vector.llvm

    @intrinsic
    def row(typing: Any, matrix: Any, index: Any) -> Any:
        """A row of a matrix from `padded_zeros`. Unlike a slice, it costs no reference counting."""

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            array = context.make_array(matrix)(context, builder, arguments[0])
            start = builder.mul(arguments[1], builder.extract_value(array.shape, 1))
            return builder.bitcast(builder.gep(array.data, [start]), llvm.as_pointer())

        return pointer(matrix, types.intp), emit

    @intrinsic
    def registers(typing: Any) -> Any:
        """Eight zero vectors. Indexed in loops of constant length, they stay in the registers."""

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            memory = cgutils.alloca_once(builder, ir.ArrayType(llvm, _REGISTERS), zfill=True)
            return builder.bitcast(memory, llvm.as_pointer())

        return pointer(), emit

    @intrinsic
    def splat(typing: Any, value: Any) -> Any:
        """A vector with `value` in every lane."""

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            first = builder.insert_element(llvm(None), arguments[0], _INT(0))
            return builder.shuffle_vector(first, first, ir.VectorType(_INT, llvm.count)(None))

        return vector(types.float32), emit

    return row, registers, splat


row, registers, splat = _makers(_vector)

_ASKED_FOR = config.CPU_FEATURES  # type: ignore[attr-defined]  # By numba's environment variables.
_FEATURES = get_host_cpu_features() if _ASKED_FOR is None else _ASKED_FOR
NATIVE_LANES = LANES if "+avx512f" in _FEATURES else LANES // 2
"""For a kernel that holds a dozen vectors at once, which must all fit the processor's registers."""
_native = _Vector(NATIVE_LANES)
native_row, native_registers, native_splat = _makers(_native)


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR])
        add = cgutils.get_or_insert_function(builder.module, kind, "llvm.vector.reduce.fadd.v16f32")
        return builder.call(add, [ir.FloatType()(-0.0), arguments[0]], fastmath=("reassoc",))

    return types.float32(_vector), emit


@intrinsic
def _fold(typing: Any, left: Any, right: Any) -> Any:
    """The sums of neighbouring lanes: those of `left`, then those of `right`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = range(2 * NATIVE_LANES)
        masks = (ir.VectorType(_INT, NATIVE_LANES)(list(lanes[odd::2])) for odd in (0, 1))
        return builder.fadd(*(builder.shuffle_vector(*arguments, mask) for mask in masks))

    return _native(_native, _native), emit


@inlined
def totals(v: Any) -> Any:
    """For `native_registers`, a vector whose lane j is the sum of v[j], at half the cost."""
    low = _fold(_fold(v[0], v[1]), _fold(v[2], v[3]))
    high = _fold(_fold(v[4], v[5]), _fold(v[6], v[7]))
    folded = _fold(low, high)
    return folded if NATIVE_LANES == _REGISTERS else _fold(folded, native_splat(0))


@intrinsic
def clamp(typing: Any, vector: Any, low: Any, high: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value, floor, ceiling = arguments
        value = builder.select(builder.fcmp_ordered("<", value, floor), floor, value)
        return builder.select(builder.fcmp_ordered(">", value, ceiling), ceiling, value)

    return vector(vector, vector, vector), emit


@intrinsic
def count_ones(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), emit


def _emit_prefetch(builder: Any, start: Any, index: Any) -> None:
    address = builder.bitcast(builder.gep(start, [index]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(hint, [address, _INT(0), _INT(3), _INT(1)])  # To read, keep close, data.


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start loading `array.flat[index]` into the cache, without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        _emit_prefetch(builder, data, arguments[1])

    return types.void(array, types.intp), emit


@intrinsic
def prefetch_part(typing: Any, vectors: Any, part: Any) -> Any:
    """The same for one vector of a `row`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _emit_prefetch(builder, *arguments)

    return types.void(vectors, types.intp), emit


@inlined
def prefetch_row(matrix: np.ndarray, index: int) -> None:
    for part in range(parts(matrix)):
        prefetch(matrix, index * matrix.shape[1] + part * LANES)


def _define(instruction: str, *operators: Callable[..., Any]) -> None:
    @intrinsic
    def lanewise(typing: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments, flags=("contract",))

        return left(left, right), emit

    def for_vectors(left, right):  # type: ignore[no-untyped-def]  # numba compares annotations.
        are_vectors = left == right and isinstance(left, _Vector)
        return (lambda left, right: lanewise(left, right)) if are_vectors else None

    for symbol in operators:
        overload(symbol, jit_options={"forceinline": True})(for_vectors)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv)
