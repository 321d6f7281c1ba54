"""The rewriter, on text alone."""

import re

import pytest
from ascsim import CompileError
from ascsim._toolchain.cpp.from_tokens import from_tokens
from ascsim._toolchain.cpp.tokens import KERNEL_MARK, PROLOGUE_MARK, Unit
from ascsim._toolchain.rewriting.buffer_names import names_by_line
from ascsim._toolchain.rewriting.constants import override_constants, require_constants
from ascsim._toolchain.rewriting.rewriter import rewrite
from ascsim._toolchain.target import Target
from hypothesis import given, settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def unit_of(text):
    text = text.replace("__global__", KERNEL_MARK).replace("__simd_vf__", f"{PROLOGUE_MARK}(G g)")
    return Unit(f'# 1 "k.asc"\n{text}')


def rewritten(text):
    unit = unit_of(text)
    rewrite(unit, Target(2201))
    return unit.edited().removeprefix('# 1 "k.asc"\n')


def squeezed(text):
    return re.sub(r"\s+", "", text)


# Each holds `<<<` or something like it, and is no launch.
BYSTANDERS = [
    '"k<<<1>>>(x)";',
    r'"\"<<<\\";',
    'R"x(")k<<<1>>>(\n)")x";',
    'u8R"(<<<)";',
    "// k<<<1>>>(x) it's\n",
    '/* k<<<1>>>(x) "\n */',
    """c = '"'; s = "<<<";""",
    r"c = '\''; d = '<';",
    """n = 1'000'000; s = "'<<<";""",
    "friend S& operator<<<T>(S&, T);",
    "friend S& operator<< <>(S&, T);",
    "A<B<C<int>>>(1);",
    "n = cores[aicore] + 1;",
    "x = a << b < c >> d;",
    "\n#pragma k<<<1>>>(x)\n",
    's = "核<<<\udcb0\udca1";',
]
CALLEES = {
    "k": "k",
    ":: k": "k",
    "a :: b :: k": "a::b::k",
    "k < half , 3 >": "k",
    "k < A < B < int > > >": "k",
    "k < ( N > 2 ) , 1 << 3 >": "k",
    "S < T > :: template k < T >": "S::k",
    "table [ i + 1 ]": "table",
}
CONFIGURATIONS = [
    "8",
    "n , nullptr , stream",
    "n >> 1 , 0",
    "f ( a , b ) , 0 , s [ 0 ]",
    "count < A < B < int > > > ( ) , 0",
    "n > 4 ? 4 : n",
    "kBlocks < A < int > >",
]
CONTEXTS = ["", "if (a) ", "if (a) f(); else ", "return ", "case 1: ", "x = a < b; "]


@st.composite
def launches(draw):
    """A launch with random spacing, and what it must become."""

    def spaced(words):
        gaps = st.sampled_from([" ", "\n", "\t", " /* >>> */ ", "\r\n"])
        return "".join(word + draw(gaps) for word in words.split())

    callee = draw(st.sampled_from(list(CALLEES)))
    configuration = draw(st.sampled_from(CONFIGURATIONS))
    context = draw(st.sampled_from(CONTEXTS))
    text = f"{context}{spaced(callee)}<<<{spaced(configuration)}>>>{spaced('( x , y )')};"
    expected = (
        f'{context}::ascsim::launch(::ascsim::KernelName{{"{CALLEES[callee]}", 2201, true, true}},'
        f"[&](auto ascsim_probe) -> decltype(ascsim_probe({callee})) {{ return {{}}; }},"
        f"[&](auto&... ascsim_arguments) -> decltype(void({callee}(ascsim_arguments...))) {{}},"
        f"[=](auto&... ascsim_arguments) {{ {callee}(ascsim_arguments...); }},"
        f"{configuration})(x, y);"
    )
    return text, expected


bystanders = st.sampled_from(BYSTANDERS)


@seeded
@given(st.lists(bystanders))
def test_what_is_no_launch_is_left_alone(pieces):
    assert rewritten(" ".join(pieces)) == " ".join(pieces)


@seeded
@given(st.lists(launches() | bystanders.map(lambda text: (text, text)), max_size=5))
def test_each_launch_is_rewritten_and_no_line_moves(pieces):
    source = "".join(f"{text} mark{at};" for at, (text, _) in enumerate(pieces))
    expected = "".join(f"{text} mark{at};" for at, (_, text) in enumerate(pieces))
    result = rewritten(source)
    assert squeezed(result.replace("/* >>> */", "")) == squeezed(expected)
    for mark in re.findall(r"mark\d+;", source):
        assert result.partition(mark)[0].count("\n") == source.partition(mark)[0].count("\n")


WORDS = "k <<< >>> < > << ( ) [ ] { } ; , :: 1 = \" ' \n __global__ __simd_vf__ struct constexpr"
WORDS += " InitBuffer LocalTensor"


@seeded
@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=14))
def test_broken_source_gets_a_diagnostic_or_passes_through(words):
    source = " ".join(words)
    try:
        from_tokens(unit_of(source))
        assert rewritten(source).partition('\n# 1 "<ascsim>"')[0].count("\n") == source.count("\n")
    except CompileError as error:
        assert re.match(r"k\.asc:\d+: error: ", str(error))


@pytest.mark.parametrize("launch", ["k<<<1>>(x);", "k<<<>>>(x);", "k<<<1>>>;", "; <<<1>>>(x);"])
def test_a_malformed_launch_is_reported_at_its_line(launch):
    with pytest.raises(CompileError, match=r"^other\.h:42: error: expected"):
        rewritten(f'int a;\n# 40 "other.h" 1\n\nint b;\n{launch}')


def test_only_a_vector_functions_body_gets_the_prologue():
    source = (
        "__simd_vf__ void f(S s = {1});\ntemplate <class T> __simd_vf__ void g(T t = {})\n{ h(); }"
    )
    expected = "void f(S s = {1}); template <class T> void g(T t = {}) { G g; h(); }"
    assert squeezed(rewritten(source)) == squeezed(expected)


def test_the_old_spelling_of_aicore_is_removed():
    assert rewritten("__global__ [aicore]void k(); static[aicore]int f();").split() == [
        *("void", "k();", "static", "int", "f();")
    ]


def test_kernels_are_found_with_their_scopes_and_parameters():
    found = from_tokens(
        unit_of("""
        __global__ void declared(int n);
        extern "C" { __global__ __attribute__((cold)) void plain(char* x, unsigned int) {} }
        namespace a::b { namespace {
        struct S { int n; };
        template <class T, int N = (1 > 0)>
        void __global__ generic(P<T, N> p, const S, T t = T(1, 2)) {}
        template <> __global__ void generic<float, 1>(P<float, 1>, S, float) {}
        } }
        __global__ void a::outside(void) {}
        """)
    ).kernels
    assert [(k.name, [p.name for p in k.parameters], k.is_template) for k in found] == [
        ("plain", ["x", ""], False),
        ("a::b::generic", ["p", "", "t"], True),
        ("a::outside", [], False),
    ]


PARAMETERS = {
    "int a": "a",
    "P<T, Q<1, 2>> b": "b",
    "const S": "",
    "ns::S": "",
    "__gm__ T": "",
    "[[maybe_unused]] float c[2][3]": "c",
    "int d __attribute__((unused))": "d",
    "decltype(f(1, 2)) 长度": "长度",
    r"int \U0000957f": "长",
}
DEFAULTS = ["1 < 2", "1 > 2", "f<1, 2>(3)", "{1, 2}", "a <= b", "1 << 2", "x < y ? P<1, 2>::v : 0"]


@seeded
@given(
    st.lists(st.sampled_from(list(PARAMETERS)), max_size=4),
    st.lists(st.sampled_from(DEFAULTS), max_size=4),
)
def test_parameters_are_told_apart_whatever_their_defaults(declared, defaults):
    defaults = ([""] * 4 + [f" = {value}" for value in defaults])[-len(declared) :]
    text = ", ".join(map("".join, zip(declared, defaults, strict=False)))
    (kernel,) = from_tokens(unit_of(f"__global__ void k({text}) {{}}")).kernels
    assert [one.name for one in kernel.parameters] == [PARAMETERS[one] for one in declared]
    assert not any("=" in one.declaration for one in kernel.parameters)


@pytest.mark.parametrize(
    ("line", "buffer", "tensor"),
    [
        ("pipe.InitBuffer(queue, 2, f(a, b));", "queue", None),
        ("for (;;) GetTPipePtr()->InitBuffer(this->queues[i + 1], 2, n);", "queues[i + 1]", None),
        ("p.InitBuffer(a, 1); p.InitBuffer(b, 1);", None, None),
        ("p.InitBuffer(pick(a, b), 1);", None, None),
        ("p.InitBufPool(pool, 64); LocalTensor<P<1, 2>> x(where, 0, 8);", "pool", "x"),
        ("LocalTensor<float> 输入{TPosition::VECIN, 0, 8};", None, "输入"),
        ("auto x = memory.Alloc<TPosition::VECIN, half>(8);", None, "x"),
        ("Tile x(TPosition::VECIN, 0, 8);", None, "x"),
        ("tiles[i] = LocalTensor<T>(where, 0, 8);", None, "tiles[i]"),
        ("LocalTensor<T> x(where, 0, 8), y(where, 32, 8);", None, None),
        ("bool fits = PopStackBuffer<T, TPosition::LCM>(rest);", None, "rest"),
        ("Use(LocalTensor<T>(where, 0, 8));", None, None),
    ],
)
def test_buffers_are_named_after_their_variables(line, buffer, tensor):
    names = names_by_line(unit_of(f"void f(LocalTensor<T> t) {{\n{line}\n}}"))
    assert (names.get(("k.asc", 2, False)), names.get(("k.asc", 2, True))) == (buffer, tensor)


def with_constants(source, **values):
    unit = unit_of(source)
    named = {name.replace("__", "::"): value for name, value in values.items()}
    constants = {unit: from_tokens(unit).constants}
    require_constants(constants, named)
    override_constants(constants, named)
    return squeezed(unit.edited().partition("\n")[2])


@pytest.mark.parametrize(
    "template",
    [
        "constexpr int N @; int a[N];",
        "static const std::uint32_t N @;",
        "constexpr Alias<int, 2> N @;",
        "constexpr int A{1}, B = f(1, 2), N @, C = 3;",
        "template <int M = 2> struct S { static constexpr auto N @; };",
        "void f() { if (x) {} constexpr int N @; }",
        "enum : int { A = 1 }; int constexpr N @;",
    ],
)
@pytest.mark.parametrize("initialiser", ["= 2", "{2}", "= g<1, 2>(3,\n4) * 5"])
def test_a_constants_initialiser_is_replaced(template, initialiser):
    assert with_constants(template.replace("@", initialiser), N="V") == squeezed(
        template.replace("@", "= V")
    )


@pytest.mark.parametrize(
    "source",
    [
        "int N = 2;",
        "void f(const int N = 2);",
        "template <const int N = 2> struct S;",
        "constexpr int f() { int N = 2; return N; }",
        "void f() { if constexpr (a) N = 2; }",
        "std::vector<const int*> N = {};",
        "const int* N = nullptr;",
    ],
)
def test_what_is_no_constant_cannot_be_overridden(source):
    with pytest.raises(ValueError, match="no constant named 'N'"):
        with_constants(source, N="3")


def test_a_name_that_several_constants_share_must_be_qualified():
    source = "namespace a { constexpr int N = 1; }\nstruct B { static const int N = 2; };"
    with pytest.raises(ValueError, match=r"a::N at k\.asc:1, B::N at k\.asc:2"):
        with_constants(source, N="V")
    assert with_constants(source, B__N="V") == squeezed(source.replace("2", "V"))


def test_a_local_constant_does_not_hide_a_global_one():
    source = "constexpr int N = 1; void f() { const int N = 2; }"
    assert with_constants(source, N="V") == squeezed(source.replace("1", "V"))
