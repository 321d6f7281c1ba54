// Where a vector function starts and ends, its barriers and its AR register.
#include "sim/calls/reg/function.h"

#include <fmt/core.h>

#include <map>

#include "sim/calls/reg/register_call.h"
#include "sim/calls/vector/registers.h"

namespace ascsim {
namespace vf {
namespace {

void report_unflushed(Core& core, const Function& function) {
  for (const Unflushed& store : function.unflushed) {
    if (store.call == nullptr) continue;
    CallContext(core, store.call, store.site).report(FindingKind::invalid_argument, [&] {
      return fmt::format(
          "{} leaves its last bytes in the unaligned register, and no "
          "StoreUnAlignPost stores them before the vector function ends",
          store.call);
    });
  }
}

bool is_vector(MemType type) {
  return type == MemType::VEC_STORE || type == MemType::VEC_LOAD || type == MemType::VEC_ALL;
}

// Empty if the device has no such barrier.
std::optional<Opcode> barrier_between(MemType from, MemType to) {
  using enum MemType;
  const auto is_all = [](MemType type) { return type == VEC_ALL || type == SCALAR_ALL; };
  if ((!is_vector(from) && !is_vector(to)) || is_all(from) != is_all(to)) return {};
  if (is_all(from)) return Opcode::barrier_all;
  const bool before_stores = to == VEC_STORE || to == SCALAR_STORE;
  if (from == VEC_STORE || from == SCALAR_STORE) {
    return before_stores ? Opcode::barrier_store_store : Opcode::barrier_store_load;
  }
  return before_stores ? std::optional(Opcode::barrier_load_store) : std::nullopt;
}

}  // namespace

const RegisterNames* register_names_for(const std::vector<const char*>& files) {
  static auto& known = *new std::map<std::vector<const char*>, RegisterNames>;
  const auto [entry, is_new] = known.try_emplace(files);
  RegisterNames& names = entry->second;
  if (!is_new) return &names;
  names.files.fill("");
  names.calls.fill("");
  std::copy_n(files.begin(), std::min(files.size(), names.files.size()), names.files.begin());
  for (const RegisterCallRow& row : call_rows())
    names.calls.at(static_cast<int>(row.id)) = row.name;
  return &names;
}

std::uint16_t Function::number(const UninitOrigin& origin) {
  auto known = std::ranges::find_if(origins, [&](const UninitOrigin& other) {
    return other.site == origin.site && other.call == origin.call && other.cause == origin.cause;
  });
  if (known == origins.end()) known = origins.insert(known, origin);
  *known = origin;
  return known - origins.begin();
}

bool Function::depends_on(std::uint64_t id) const {
  const std::uint64_t distance = last - id;
  if (distance >= ops.size()) return true;       // it is in a part that has been issued
  static thread_local std::vector<char> needed;  // by distance
  needed.assign(distance + 1, 0);
  for (std::uint64_t back = 0; back < distance; ++back) {
    if (back > 0 && needed[back] == 0) continue;
    for (const std::uint16_t input : ops[ops.size() - 1 - back].inputs) {
      if (input != 0 && back + input <= distance) needed[back + input] = 1;
    }
  }
  return needed[distance] != 0;
}

void Function::issue(Core& core) {
  accesses.declare_all(core);
  // While the function is open, a later part of it may use any lane.
  accesses.tails.declare(core, open ? std::span<const RegisterOp>() : ops, last);
  if (core.gates.has(Pipe::vector))
    core.stream.issue_function(kVectorFunctionCall, site, ops, names);
  ops.clear();
  room = 0;
}

}  // namespace vf

using vf::Function;

void abi::reg::enter_function(Site site) {
  perform(kVectorFunctionCall, site, [&](Operation& op) {
    Function& function = op.core.function;
    if (function.depth++ == 0) {
      if (op.core.gates.has(Pipe::vector)) op.on(Pipe::vector);
      function.open = op.arch() == Arch::dav_3510;
      function.before = function.last;
      function.arithmetic = vector::arithmetic_mode(op);
      function.site = site;
    } else if (function.site.line == 0) {
      function.site = site;
    }
  });
}

void abi::reg::leave_function() {
  Core* const core = Core::current();
  Function& function = core->function;
  if (--function.depth > 0) return;
  if (function.site.line == 0) function.site = core->last_site();
  perform(kVectorFunctionCall, function.site, [&](Operation& op) {
    op.require(Arch::dav_3510, "A vector function, like all of Reg::,");
    function.open = false;
    function.file = nullptr;
    function.issue(op.core);
    vf::report_unflushed(op.core, function);
    function.accesses.clear();
    function.origins.clear();
    function.unflushed.clear();
  });
}

bool abi::reg::loop_ends() noexcept {
  if (Core* const core = Core::current()) {
    Function& function = core->function;
    if (function.open && !function.ops.empty()) function.ops.back().ends_loop = true;
  }
  return false;
}

void abi::reg::memory_barrier(const Form& form, MemType from, MemType to, Site site) {
  vf::perform_step(form, site, [&](vf::RegisterCall& step) {
    const std::optional<Opcode> barrier = vf::barrier_between(from, to);
    if (!barrier) {
      vf::refuse(step.op, "this pair of MemTypes; one must be a store, and one a vector's");
    }
    step.record->opcode = *barrier;
    if (!vf::is_vector(from) || !vf::is_vector(to) || !step.op.core.checks()) return;
    // Any kind of barrier is accepted after a load, because the barrier may wait for a store that
    // depends on that load.
    for (vf::AccessSeries& series : step.function.accesses.all_series()) {
      series.loaded_at = -1;
      if (*barrier == Opcode::barrier_all || *barrier == Opcode::barrier_store_load) {
        std::ranges::fill(series.runs, Range{});
      }
    }
    step.function.accesses.declare_all(step.op.core);
    step.op.core.stream.memory_barrier(*barrier);
  });
}

void abi::reg::clear_squeezed_bytes(const Form* inside_function, Site site) {
  const auto clear = [](Core& core) {
    core.state.vector.squeezed_bytes = 0;
    core.library.modes.overwrite(Mode::squeezed_bytes);
    core.function.to_store.reset();
  };
  if (inside_function != nullptr) {
    return vf::perform_step(*inside_function, site,
                            [&](vf::RegisterCall& step) { clear(step.op.core); });
  }
  perform("ClearSpr", site, [&](Operation& op) {
    op.require(Arch::dav_3510);
    if (op.core.function.open) {
      op.warn(FindingKind::unsupported, "is not for a vector function; call Reg::ClearSpr there");
    }
    clear(op.core);
    op.issue_scalar();
  });
}

std::int64_t abi::reg::squeezed_bytes(Site site) {
  return perform("GetSpr", site, [&](Operation& op) {
    op.require(Arch::dav_3510);
    const Function& function = op.core.function;
    if (function.open) op.stop(FindingKind::unsupported, "GetSpr is not for a vector function");
    vector::await_vector(op);
    op.issue_scalar();
    return op.core.state.vector.squeezed_bytes;
  });
}

}  // namespace ascsim
