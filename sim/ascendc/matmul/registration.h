// REGIST_MATMUL_OBJ. It makes the vector cores of a block clients, and its cube core their server.
#pragma once

#include "sim/ascendc/matmul/matmul.h"

namespace ascsim::matmul_api {

class Registration {
 public:
  Registration(bool is_cube_only, Site site) : is_cube_only_(is_cube_only), site_(site) {}
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;
  ~Registration() {
    if (!kOnCubeCore && !is_cube_only_) abi::matmul::disconnect(site_);
  }

  template <class Object, class... Rest>
  [[gnu::always_inline]] void add(Object& object, const TCubeTiling* tiling, Rest&&... rest) {
    static_assert(sizeof...(Rest) < 2 * abi::matmul::kMostObjects,
                  "a kernel may have at most 4 Matmul objects");
    add(object);
    if (!is_server()) object.Init(tiling, nullptr, site_);
    if constexpr (sizeof...(Rest) > 0) add(rest...);
  }
  template <class Object>
  void add(Object& object) {
    if (!kOnCubeCore && !is_cube_only_) {
      object.link_.connect(count_);
      object.SetSubBlockIdx(sub_block_idx);
    }
    served_[count_++] = {Object::engine(), Object::kind().a.copy_in, Object::kind().b.copy_in};
  }

  bool is_server() const { return kOnCubeCore && !is_cube_only_; }

  // Returns when all clients have ended.
  void serve() const {
    Request request;
    int holder = abi::matmul::kAnyClient;  // the client whose block lies in L0C
    while (true) {
      const int client = abi::matmul::receive(holder, &request, sizeof request, site_);
      if (client == abi::matmul::kAnyClient) {
        if (std::exchange(holder, client) == client) break;
        continue;
      }
      const Served& served = served_[request.object];
      request.owner = 1 + client * abi::matmul::kMostObjects + request.object;
      request.a.copy_in = served.copy_a;
      request.b.copy_in = served.copy_b;
      served.run(request, client);
      if (request.kind != Request::Kind::settle) {
        holder = request.kind == Request::Kind::keep ? client : abi::matmul::kAnyClient;
      }
    }
    request.kind = Request::Kind::end;
    request.reply = Request::Reply::none;
    request.site = site_;
    served_[0].run(request, abi::matmul::kAnyClient);
  }

 private:
  // A client's own function pointers lead to code that was built for a vector core.
  struct Served {
    RunRequest run;
    CopyIn copy_a, copy_b;
  };

  bool is_cube_only_;
  Site site_;
  Served served_[abi::matmul::kMostObjects] = {};
  int count_ = 0;
};

}  // namespace ascsim::matmul_api

// A kernel defines ASCENDC_CUBE_ONLY after this header has been precompiled. So the macro is tested
// where REGIST_MATMUL_OBJ is used, by whether it expands to anything other than its own name.
#define ASCSIM_SPELLING(...) #__VA_ARGS__
#define ASCSIM_EXPANSION(...) ASCSIM_SPELLING(__VA_ARGS__)
#define ASCSIM_IS_CUBE_ONLY \
  (sizeof(ASCSIM_EXPANSION(ASCENDC_CUBE_ONLY)) != sizeof(ASCSIM_SPELLING(ASCENDC_CUBE_ONLY)))

// The messages do not pass through `workspace` here, so it is not evaluated.
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)                                            \
  ::ascsim::matmul_api::Registration ascsim_registration(ASCSIM_IS_CUBE_ONLY,              \
                                                         ::ascsim::Site::here());          \
  static_cast<void>(sizeof(pipe) + sizeof(workspace));                                     \
  ascsim_registration.add(__VA_ARGS__);                                                    \
  if ASCEND_IS_AIV {                                                                       \
    if (!ASCSIM_IS_CUBE_ONLY) ::ascsim::abi::become_matmul_client(::ascsim::Site::here()); \
  } else {                                                                                 \
    if (!ASCSIM_IS_CUBE_ONLY) return ascsim_registration.serve();                          \
  }                                                                                        \
  static_assert(true)
